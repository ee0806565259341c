"""Code that sits on the edge of one rewrite's conditions, which random mixtures seldom reach."""

from collections.abc import Callable

from . import streams
from .ciphers import RoundTables
from .subjects import Calls
from .writer import Writer, initialiser

# Enough calls and trips for tables to move on chip.
_LONG = 64, 255


def _byte(word: str, number: int) -> str:
    return f"{word} >> {8 * (number % 4)} & 255"


def _tables(w: Writer, count: int) -> list[str]:
    return [
        w.table("static const", "u32 @[256]", initialiser(w.values(256, 32))) for _ in range(count)
    ]


def _column(tables: list[str], word: str, turn: int = 0) -> str:
    return " ^ ".join(f"{table}[{_byte(word, lane + turn)}]" for lane, table in enumerate(tables))


def _wide_index(w: Writer) -> Calls:
    bits, width = w.pick(12, 12, 13), w.pick(16, 32)
    table = w.table("static const", f"u{width} @[]", initialiser(w.values(1 << bits, width)))
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"return {table}[{w.pick('X', '(u32)X')} & {(1 << bits) - 1}];")
    return 48, 1


def _rotate_in_a_long(w: Writer) -> Calls:
    """A word is rotated in 64 bits, and the bits above it may be used."""
    left, right = w.pick(("Y % 31 + 1", "32 - n"), ("Y & 31", "-n & 31"))
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"u64 n = {left}, x = {w.pick('X', '(u32)X', 'C->Key[1]')};")
        w.line(f"u64 r = x << n | (x & 0xffffffff) >> ({right});")
        w.line(f"return {w.pick('r', 'r', 'r & 0x1ffffffff', '(u32)r')};")
    return 48, 1


def _interrupted_block(w: Writer) -> Calls:
    """Bytes are combined in turn, and in between one of them is read or written."""
    at = w.between(1, 7)
    between = w.pick("C->Bytes[64 + (Y & 7)] = X;", "X += C->Bytes[16 + (Y & 7)];")
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        for i in range(8):
            w.line(f"{between * (i == at)} C->Bytes[{16 + i}] ^= C->Bytes[{64 + i}];")
        w.line("return X + C->Bytes[16 + (X & 7)];")
    return 48, 1


def _turned_words(w: Writer) -> Calls:
    """The same tables serve words whose bytes meet them in different places."""
    tables = _tables(w, 4)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 l = X, r = Y;")
        with w.block("for (unsigned i = 0; i < N; i++)"):
            for turn in w.shuffled(range(4)):
                w.line(f"r += l, l = i ^ {_column(tables, 'r', turn)};")
        w.line("return (u64)l << 32 | r;")
    return _LONG


def _any_wiring(w: Writer) -> Calls:
    """Two sums take the bytes of two words in any order."""
    tables = _tables(w, 4)
    sources = w.shuffled([_byte(word, number) for word in "lr" for number in range(4)])
    low, high = (
        " ^ ".join(f"{table}[{index}]" for table, index in zip(tables, half, strict=True))
        for half in (sources[:4], sources[4:])
    )
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 l = X, r = Y;")
        with w.block("for (unsigned i = 0; i < N; i++)"):
            w.line(f"u32 a = {low} ^ Words[i], b = {high} ^ C->Flat[i];")
            w.line("l = a, r = b;")
        w.line("return (u64)l << 32 | r;")
    return _LONG


def _interrupted_state(w: Writer) -> Calls:
    """Between the loads of four words that go into a vector, one of them is overwritten."""
    tables, at = _tables(w, 4), w.between(1, 3)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        for i in range(4):
            w.line(f"{'Words[Y & 3] = X;' * (i == at)} u32 s{i} = Words[{i}];")
        with w.block("for (unsigned long i = 0; i < N; i++)"):
            for c in range(4):
                lanes = (f"{t}[{_byte(f's{(c + r) % 4}', r)}]" for r, t in enumerate(tables))
                w.line(f"u32 t{c} = C->Flat[4 * i + {c}] ^ {' ^ '.join(lanes)};")
            w.line("s0 = t0, s1 = t1, s2 = t2, s3 = t3;")
        w.line("return ((u64)s0 << 32 | s1) * 3 + ((u64)s2 << 32 | s3);")
    return _LONG


def _equal_halves(w: Writer) -> Calls:
    """Tables of 64-bit entries that agree in their low halves."""
    lows = w.values(256, 32)
    first, second = (
        w.table(
            "static const",
            "u64 @[256]",
            initialiser([w.random.getrandbits(32) << 32 | low for low in lows]),
        )
        for _ in range(2)
    )
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        with w.block("for (unsigned i = 0; i < N; i++)"):
            w.line(f"X += {_column([first] * 4, 'Y')};")
            w.line(f"Y += {_column([second] * 4, 'X')};")
        w.line("return X * 3 + Y;")
    return _LONG


def _output_over_keys(w: Writer) -> Calls:
    tables = _tables(w, 4)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u8 *out = Y & 1 ? Out : (u8 *)C->Key;")
        w.line("u32 x = X;")
        with w.block("for (unsigned i = 0; i < N; i++)"):
            for key in range(w.between(2, 6)):
                w.line(f"x += C->Key[{key}], x = {_column(tables, 'x')};")
            w.line("out[i] = x;")
        w.line("return x;")
    return _LONG


def _callee_refills(w: Writer) -> Calls:
    """A loop on chip now and then calls another, which is long enough to take the tables."""
    callee, own, other = w.fresh(f"{w.name}_"), _tables(w, 4), _tables(w, 4)
    with w.block(f"static __attribute__((noinline)) u32 {callee}(u32 x, unsigned n)"):
        w.line(f"for (unsigned i = 0; i < n; i++) x = i ^ {_column(other, 'x')};")
        w.line("return x;")
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 x = X;")
        with w.block("for (unsigned i = 0; i < N; i++)"):
            for _ in range(4):
                w.line(f"x = i ^ {_column(own, 'x')};")
            w.line(f"if (i == 100) x = {callee}(x, 1000 + (x & 1));")
            w.line(f"x = i ^ {_column(own, 'x')};")
        w.line("return x;")
    return _LONG


_HAZARDS: tuple[Callable[[Writer], Calls], ...] = (
    _wide_index,
    _rotate_in_a_long,
    _interrupted_block,
    _turned_words,
    _any_wiring,
    _interrupted_state,
    _equal_halves,
    _output_over_keys,
    _callee_refills,
    streams.cipher,
)


def subject(w: Writer, shared: RoundTables) -> Calls:
    return w.pick(*_HAZARDS)(w)
