"""Loops of constant length that are linear over GF(2), and what only resembles them."""

from collections.abc import Iterator
from contextlib import contextmanager

from .ciphers import RoundTables
from .subjects import Calls, mixture
from .writer import Writer, initialiser, literal, ones, promoted


def _width(w: Writer) -> int:
    return w.pick(8, 16, 32, 32, 64, 64)


def _flaw(w: Writer, i: str, source: str, result: str) -> str:
    """A statement that makes a trip nonlinear, ends the loop, or has an effect."""
    return w.pick(
        f"{result} += (u64){source} & {w.pick(1, 3, 0x81)};",
        f"{result} ^= {source} >> 1 & {source} >> 2 & 1;",
        f"{result} |= {source} >> {w.between(0, 7)} & 1;",
        f"if (({source} & 3) == 3) {result} ^= 1;",
        f"if ({i} == 3 && ({source} & 1)) break;",
        f"if (({result} & 7) == 5) goto done;",
        f"Out[{i} & 31] ^= {result};",
        f"{result} ^= In[{i} & 31];",
    )


@contextmanager
def _loop(w: Writer, trips: int, source: str, result: str) -> Iterator[str]:
    """Yields the number of the trip, or of the trips that are left."""
    i, kind = w.fresh("i"), w.pick("int", "unsigned", "u16", "u64")
    count = w.near(str(trips), f"{trips} - N % 2")
    if w.chance(0.6):
        w.line('_Pragma("GCC unroll 1")')
    head = w.pick(
        *[f"for ({kind} {i} = 0; {i} < {count}; {i}++)"] * 2,
        f"for ({kind} {i} = {count}; {i}-- > 0;)",
    )
    with w.block(head):
        yield i
        if w.chance(0.25):
            w.line(_flaw(w, i, source, result))


def _place(w: Writer, i: str, trips: int, width: int) -> str:
    """A bit's number in each trip, by a table or a formula. Some may repeat."""
    if w.chance(0.4):
        places = w.shuffled(range(max(trips, width)))[:trips]
        storage = w.near("static const", "const volatile", "")
        table = w.table(f"{storage} {w.pick('u8', 'u8', 'int')}", "@[]", initialiser(places))
        return f"({table}[{i}] % {width})"
    place = w.pick(
        i,
        f"{trips - 1} - {i}",
        f"{i} * {w.between(1, width)} + {w.between(0, width)}",
        f"{i} / 4 + {i} % 4 * {width // 4}",
        f"{i} ^ {w.between(1, width - 1)}",
    )
    return f"(({place}) % {width})"


def wiring(w: Writer) -> None:
    """Moves a bit in each trip, from one or two words to another of any width."""
    before = _width(w)
    after = w.pick(before, before, _width(w))
    trips = w.pick(after, after, min(before, after), w.between(4, after))
    sources = [w.let(before, w.operand(before)) for _ in range(w.pick(1, 1, 1, 2))]
    result = w.let(after, w.pick("0", "0", "0", w.constant(after), w.operand(after)))
    one = literal(1, after)
    with _loop(w, trips, sources[0], result) as i:
        word = f"({i} < {trips // 2} ? {sources[0]} : {sources[-1]})"
        taken, put = _place(w, i, trips, before), _place(w, i, trips, after)
        bit = w.pick(
            f"({word} >> {taken} & 1)", f"(({word} & {literal(1, before)} << {taken}) != 0)"
        )
        if is_consumed := w.chance(0.2):
            bit = f"({sources[0]} & 1)"
        bit = f"(u{max(after, 32)}){w.pick('', '', '', '!')}{bit}"
        w.line(
            w.pick(
                f"{result} = {promoted(result, after)} << 1 {w.pick('|', '^', '+')} {bit};",
                f"{result} = {result} >> 1 | {bit} << {after - 1};",
                f"{result} {w.pick('|=', '^=', '+=')} {bit} << {put};",
                f"if ({bit}) {result} {w.pick('|=', '^=')} {one} << {put};",
                f"{result} = ({result} & ~({one} << {put})) | {bit} << {put};",
            )
        )
        if is_consumed:
            w.line(f"{sources[0]} >>= 1;")
    w.consume(result, after)
    if w.chance(0.2):
        w.consume(sources[0], before)


def matrix_product(w: Writer) -> None:
    """Adds a constant column for each bit that is set."""
    before, after = _width(w), _width(w)
    source, result = w.let(before, w.operand(before)), w.let(after, w.pick("0", w.constant(after)))
    band = w.random.getrandbits(4) | 1
    columns = w.pick(w.values(before, after), [band << n & ones(after) for n in range(before)])
    table = w.table(f"static const u{after}", "@[]", initialiser(columns))
    with _loop(w, before, source, result) as i:
        bit = f"(u64)({source} >> {i} & 1)"
        w.line(
            w.pick(
                f"if ({bit}) {result} ^= {table}[{i}];",
                f"{result} ^= -{bit} & {table}[{i}];",
                f"{result} ^= {bit} * {table}[{i}];",
            )
        )
    w.consume(result, after)


def iterated_map(w: Writer) -> None:
    """Steps one to three words, which may feed each other, up to 300 times."""
    width = _width(w)
    words = [w.let(width, w.operand(width)) for _ in range(w.pick(1, 1, 1, 2, 3))]
    key = w.let(width, w.operand(width))
    with _loop(w, w.pick(4, 8, 32, 200, 256, w.between(3, 300)), words[-1], words[0]) as i:
        for word in words * w.pick(1, 1, 2):
            own, other = promoted(word, width), promoted(w.pick(*words), width)
            n, top = w.between(1, width - 1), width - 1
            step = w.pick(
                f"{own} ^ {other} {w.pick('<<', '>>')} {n}",
                f"{own} << {n} | {own} >> {width - n}",
                f"{own} << 1 ^ ({own} >> {top}) * {w.constant(width)}",
                f"{own} & 1 ? {own} >> 1 ^ {w.constant(width)} : {own} >> 1",
                f"{own} << 1 | (({own} >> {top} ^ {other} >> {n}) & 1)",
                f"{own} ^ (u{width})((s{width}){other} >> {n})",
                f"{own} ^ ({other} >> {n} & {w.constant(width)})",
            )
            added = w.pick("0", "0", "0", i, key, w.constant(width))
            w.line(f"{word} = ({step}) {w.near('^', '+', '|')} {added};")
            if w.chance(0.1):
                w.line(f"if ({i} == {w.between(4, 40)}) break;")
    for word in words[: w.between(1, len(words))]:
        w.consume(word, width)


IDIOMS = (wiring, wiring, wiring, matrix_product, iterated_map, iterated_map)


def subject(w: Writer, _shared: RoundTables) -> Calls:
    return mixture(w, *[IDIOMS] * 12)
