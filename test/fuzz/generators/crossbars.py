"""Wirings of bytes and nibbles, layers of small S-boxes, and what only resembles them."""

from .ciphers import RoundTables
from .subjects import Calls, mixture
from .writer import Writer, initialiser, ones


def wiring(w: Writer) -> None:
    """Lanes of one or two words in any order, with holes and repeats."""
    width, lane = w.pick(32, 64, 64), w.pick(4, 8)
    source_width = w.pick(width, width, 32, 64)
    words = [w.operand(source_width) for _ in range(w.pick(1, 1, 1, 2))]
    holes, parts = w.pick(0, 0, 0.2), ["0"]
    for to in range(0, width, lane):
        if not w.chance(holes):
            at = w.near_count(lane * w.between(0, source_width // lane - 1), source_width)
            field = f"({w.pick(*words)} >> {at} & {w.near_mask(ones(lane), 8)})"
            parts.append(f"(u{width}){field} << {to}")
    w.consume(w.join(parts), width)


def layer(w: Writer) -> None:
    """Each nibble of a word through one table, rolled or unrolled, from either end."""
    width, bits = w.pick(32, 64, 64, 64), w.pick(4, 4, 4, 4, 3, 2)
    entry, shift = w.pick(8, 8, 16, 32, 64), w.pick(0, 0, 0, 0, 4, 3)
    fixed = w.pick(0, 0, 0, w.random.getrandbits(entry) & ~(15 << shift))
    entries = [value << shift | fixed for value in w.values(2 << bits, 4)]
    entries[w.between(0, len(entries) - 1)] ^= w.near(0, 0x10, 0x80)
    storage = w.near("static const", "const", "static volatile const")
    table = w.table(f"{storage} u{entry}", f"@[{len(entries)}]", initialiser(entries))
    row, first = w.pick(0, 0, 1 << bits), w.pick(0, 0, 0, 0, 1, 6)
    count = w.pick((width - first) // 4, (width - first) // 4, w.between(2, 6))
    word = w.let(width, w.operand(width))
    total = w.let(width, w.pick("0", "0", "0", w.operand(width)))
    style, operator = w.between(0, 3), w.pick("|", "|", "^", "+")

    def look(value: str, at: str) -> str:
        index = f"({value} >> ({at}) & {w.near(ones(bits), ones(bits) - 1, ones(bits) - 2)})"
        return f"(u{width})({table}[{row} + {index}] >> {shift})"

    def step(i: str) -> None:
        at = f"{first} + 4 * {i}"
        if style == 0:
            w.line(f"{total} {operator}= {look(word, at)} << 4 * {i};")
        elif style == 1:
            top = str(first + 4 * (count - 1))
            w.line(f"{total} = ({total} << 4) {operator} {look(word, top)}; {word} <<= 4;")
        elif style == 2:
            w.line(f"{total} {operator}= {look(word, at)} << 4 * (5 * {i} % {count});")
        else:
            kept = f"{word} & ~((u{width})15 << ({at}))"
            w.line(f"{total} = {word} = ({kept}) {operator} {look(word, at)} << ({at});")

    if w.chance(0.3):
        for number in range(count):
            step(str(number))
    else:
        i = w.fresh("i")
        if w.chance(0.6):
            w.line('_Pragma("GCC unroll 1")')
        with w.block(f"for (unsigned {i} = 0; {i} < {count}{w.near('', ' - N % 2')}; {i}++)"):
            step(i)
            if aside := w.near("", f"Out[{i}] ^= {total};"):
                w.line(aside)
    w.consume(total, width)


IDIOMS = (wiring, layer, layer)


def subject(w: Writer, shared: RoundTables) -> Calls:
    return mixture(w, *[IDIOMS] * 8)
