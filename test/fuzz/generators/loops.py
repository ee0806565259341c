"""Short cipher loops on a word `x`, for generators whose subject is what goes on around them."""

from collections.abc import Callable, Sequence

from .lookups import field
from .writer import Writer, initialiser

# Four 32-bit values from tables, each with # for its index.
Lanes = Sequence[str]


def as_words(entries: Sequence[str], width: int) -> Lanes:
    """Makes entries of any width fill a word between them."""
    if width == 64:
        return [f"(u32)({entry} >> {11 * lane % 33})" for lane, entry in enumerate(entries)]
    if width < 32:
        return [f"((u32){entry} << {width * lane % 32})" for lane, entry in enumerate(entries)]
    return entries


def entry_width(w: Writer) -> int:
    return w.pick(*[32] * 6, 8, 16, 64)


def constant_lanes(w: Writer, width: int = 0) -> Lanes:
    width = width or entry_width(w)
    rows = [initialiser(w.values(256, width)) for _ in range(w.pick(4, 4, 4, 2, 1))]
    if w.chance(0.5):
        name = w.table("static const", f"u{width} @[][256]", f"{{{','.join(rows)}}}")
        tables = [f"{name}[{row}]" for row in range(len(rows))]
    else:
        tables = [w.table("static const", f"u{width} @[256]", row) for row in rows]
    return as_words([f"{tables[lane % len(tables)]}[#]" for lane in range(4)], width)


def context_lanes(w: Writer) -> Lanes:
    """In the context `C`, so that they depend on the key."""
    width = entry_width(w)
    if width != 32:
        member = {8: "Bytes", 16: "Halves", 64: "Longs"}[width]
        return as_words([f"C->{member}[#]"] * 4, width)
    rows = w.pick([0, 1, 2, 3], [0, 1, 2, 3], [3, 2, 1, 0], [0, 1, 0, 1], [3] * 4)
    is_flat = w.chance(0.2)
    return [f"C->Flat[{256 * row} + #]" if is_flat else f"C->Rows[{row}][#]" for row in rows]


def any_lanes(w: Writer) -> Lanes:
    return context_lanes(w) if w.chance(1 / 3) else constant_lanes(w)


def column(w: Writer, lanes: Lanes, words: Sequence[str], operators: str = "^^^") -> str:
    """Combines an entry of each lane, for which byte i of word i is the index."""
    a, b, c, d = (
        lane.replace("#", field(w, word, 32, 8 * byte, 8))
        for byte, (lane, word) in enumerate(zip(lanes, words, strict=True))
    )
    return f"((({a} {operators[0]} {b}) {operators[1]} {c}) {operators[2]} {d})"


def network_round(w: Writer, lanes: Lanes, state: Sequence[str], step: int = 1) -> list[str]:
    """The columns of an AES-like round."""
    return [
        column(w, lanes, [state[(first + step * lane) % len(state)] for lane in range(4)])
        for first in range(len(state))
    ]


def assign(w: Writer, state: Sequence[str], values: Sequence[str]) -> None:
    """All at once."""
    words = [w.let(32, value) for value in values]
    w.line(" ".join(f"{name} = {word};" for name, word in zip(state, words, strict=True)))


def cipher_loop(
    w: Writer,
    lanes: Lanes,
    trips: str,
    feed: str = "i",
    *,
    mask: str = "",
    inside: Callable[[], None] = lambda: None,
) -> None:
    """Updates `x` by Feistel or AES-like rounds, and takes in `feed` on trip `i`.

    With a `mask`, the indices come only from those bits of each word.
    """
    is_feistel = w.chance(0.5)
    state = [w.fresh("word") for _ in range(2 if is_feistel else w.pick(2, 4, 4))]
    w.line(" ".join(f"u32 {word} = x * {2 * n + 1} + {n};" for n, word in enumerate(state)))

    def sources() -> list[str]:
        return [w.let(32, f"{word} & {mask}") for word in state] if mask else state

    with w.exactly(bool(mask)), w.block(f"for (unsigned i = 0; i < {trips}; i++)"):
        w.line(f"{state[0]} ^= {feed};")
        inside()
        if is_feistel:
            operators = w.pick("^^^", "+^+")
            for half in range(w.pick(4, 8, 8, 12)):
                word = sources()[half % 2]
                w.line(f"{state[1 - half % 2]} ^= {column(w, lanes, [word] * 4, operators)};")
        else:
            step = w.pick(1, 3)
            for _ in range(w.pick(1, 2) * 4 // len(state)):
                assign(w, state, network_round(w, lanes, sources(), step))
    w.line(" ".join(f"x = x * 5 + {word};" for word in state))


def vector_loop(w: Writer, trips: str, keys: str) -> None:
    """Updates `x` by rounds whose state can stay in a vector, with four words of `keys` to each."""
    lanes, state, step = constant_lanes(w, 32), [w.fresh("word") for _ in range(4)], w.pick(1, 3)
    w.line(" ".join(f"u32 {word} = x * {2 * n + 1} + {n};" for n, word in enumerate(state)))
    with w.exactly(True), w.block(f"for (unsigned long i = 0; i < {trips}; i++)"):
        w.line("typedef u32 __attribute__((aligned(1), may_alias)) Unaligned;")
        w.line(f"const Unaligned *key = (const Unaligned *){keys} + 4 * i;")
        columns = network_round(w, lanes, state, step)
        assign(w, state, [f"{column} ^ key[{n}]" for n, column in enumerate(columns)])
    w.line(" ".join(f"x = x * 5 + {word};" for word in state))


def stream_loop(w: Writer, trips: str, feed: str = "i") -> None:
    """Updates `x` with an RC4-like table of the context `C`, which changes as it is read."""
    table = w.pick("C->Bytes", "C->Bytes", "C->Rows[3]")
    with w.block(""):
        w.line("u32 p = C->I & 255, q = C->J & 255;")
        with w.block(f"for (unsigned i = 0; i < {trips}; i++)"):
            w.line(f"p = (p + 1) & 255; u32 a = {table}[p];")
            w.line(f"q = (q + a) & 255; u32 b = {table}[q];")
            w.line(f"{table}[p] = b, {table}[q] = a;")
            w.line(f"x = x * 3 + ({table}[(a + b) & 255] ^ {feed});")
        w.line("C->I = p, C->J = q;")


def long_enough(w: Writer) -> str:
    """A trip count that is short for N up to 2, and repays moving the tables for a large N."""
    return w.pick("2 * N", "3 * N", "3 * N + 1")
