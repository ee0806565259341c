"""Reads and arithmetic that only constant-time mode rewrites."""

from .ciphers import RoundTables
from .subjects import Calls, Idiom, mixture
from .writer import Writer, initialiser, literal


def _below(w: Writer, bound: int) -> str:
    """An index whose range the compiler can tell."""
    word, mask = w.variable(32), (1 << bound.bit_length() - 1) - 1
    return w.pick(
        f"{word} % {bound}",
        f"({word} >> {w.between(0, 20)}) % {bound}",
        f"({word} & {mask}) + {w.between(0, bound - mask - 1)}",
        f"{bound - 1} - ({word} & {mask})",
        f"({word} & 0xffff) * {bound} >> 16",
    )


def _array(w: Writer, declarator: str, entries: str) -> str:
    """Constant, or else written so that it stays a variable."""
    is_constant = w.chance(0.6)
    name = w.table("static const" if is_constant else "static", declarator, entries)
    if not is_constant:
        w.line(f"*(volatile u8 *){name} = {w.variable(8)};")
    return name


def _odd_table(w: Writer) -> None:
    width, count = w.pick(8, 8, 16, 32, 64), w.pick(3, 10, 26, 100, 257, 300, 512, 700, 2100)
    kind = f"{w.pick('u', 'u', 's')}{width}"

    def table() -> str:
        return _array(w, f"{kind} @[{count}]", initialiser(w.values(count, width)))

    name = f"({w.variable(32)} & 8 ? {table()} : {table()})" if w.chance(0.2) else table()
    w.consume(f"{name}[{_below(w, count)}]", width)


def _grid(w: Writer) -> None:
    width, rows, columns = w.pick(8, 16, 32), w.pick(2, 3, 4, 16, 40), w.pick(4, 5, 16, 64)
    entries = ",".join(initialiser(w.values(columns, width)) for _ in range(rows))
    name = _array(w, f"u{width} @[{rows}][{columns}]", f"{{{entries}}}")
    row = w.pick(_below(w, rows), _below(w, rows), str(rows - 1))
    w.consume(f"{name}[{row}][{w.pick(_below(w, columns), _below(w, columns), '1')}]", width)


def _record(w: Writer) -> None:
    """One member of an entry, or a copy of all."""
    width, members, count = w.pick(8, 16, 32, 64), w.pick(2, 3, 5, 9), w.pick(4, 15, 16, 300)
    entries = ",".join(f"{{{initialiser(w.values(members, width))}}}" for _ in range(count))
    name = _array(w, f"struct {{ u{width} m[{members}]; }} @[{count}]", f"{{{entries}}}")
    entry = f"{name}[{_below(w, count)}]"
    if w.chance(0.5):
        w.line(
            f"__builtin_memcpy(Out + {w.between(0, 3)}, &{entry}, {min(members * width // 8, 56)});"
        )
    else:
        w.consume(f"{entry}.m[{w.between(0, members - 1)}]", width)


def _in_the_context(w: Writer) -> None:
    member, width, count = w.pick(
        ("Key", 32, 96),
        ("Flat", 32, 1024),
        ("Bytes", 8, 250),
        ("Longs", 64, 256),
        ("Narrow", 32, 16),
    )
    w.consume(f"C->{member}[{_below(w, count)}]", width)


def _consume_both_halves(w: Writer, value: str) -> None:
    name = w.fresh("t")
    w.line(f"unsigned __int128 {name} = {value};")
    w.line(f"q0 += {name}, q1 ^= {name} >> 64;")


def _wide(w: Writer) -> str:
    return f"((unsigned __int128){w.operand(64)} << 64 | {w.operand(64)})"


def _division(w: Writer) -> None:
    # Some have a reciprocal, or a limb of their own, that is a negated power of two.
    corners = (3, 7, 10, 65537, 0x100001, 0xFFFF0000, 1 << 40, (1 << 61) - 1)
    size = w.pick(*corners, w.random.getrandbits(w.between(2, 63)) | 2)
    operator, is_signed = w.pick("/", "%"), w.chance(0.4)
    divisor = f"{w.pick(size, -size)}ll" if is_signed else literal(w.pick(size, size, -size), 64)
    if w.chance(0.5):
        w.consume(f"{'(s64)' * is_signed}{w.operand(64)} {operator} {divisor}", 64)
    else:
        _consume_both_halves(w, f"{'(__int128)' * is_signed}{_wide(w)} {operator} {divisor}")


def _wide_shift(w: Writer) -> None:
    value, by = _wide(w), f"({w.variable(32)} & 127)"
    _consume_both_halves(
        w,
        w.pick(
            f"{value} << {by}",
            f"{value} >> {by}",
            f"(__int128){value} >> {by}",
            f"{value} << {by} | {value} >> (-{by} & 127)",
        ),
    )


def _count_zeros(w: Writer) -> None:
    width = w.pick(32, 64)
    value = w.let(width, f"{w.operand(width)} {w.pick('<<', '>>')} ({w.variable(32)} % {width})")
    count = f"__builtin_{w.pick('ctz', 'clz')}{'ll' * (width == 64)}"
    w.consume(w.pick(f"{value} ? {count}({value}) : {width}", f"{count}({value} | 256)"), 32)


def _conditional(w: Writer, depth: int = 0) -> None:
    """Arms that are too costly for LLVM to make a select of, and that may not be safe to run."""
    width = w.pick(32, 64)

    def arm() -> None:
        for _ in range(w.between(1, 3)):
            a, b, c = (w.variable(width) for _ in range(3))
            w.line(f"{a} = ({a} * {b} + {w.constant(width)}) * ({c} | 1) ^ {b} >> 7;")
        if depth == 0 and w.chance(0.25):
            _conditional(w, depth + 1)
        if unsafe := w.near("", f"Words[3] = {w.variable(32)};", "if (w1) w0 = w2 / w1;"):
            w.line(unsafe)

    with w.block(f"if ({w.variable(32)} {w.pick('& 1', '>> 31', f'< {w.variable(32)}')})"):
        arm()
    if w.chance(0.5):
        with w.block("else"):
            arm()


def _public(w: Writer) -> None:
    width = w.width()
    value = w.pick(w.operand(width), w.constant(width), f"cx_public({w.variable(width)})")
    w.consume(f"cx_public({value})", width)


_READS: tuple[Idiom, ...] = (_odd_table, _odd_table, _grid, _record, _in_the_context)
_ARITHMETIC: tuple[Idiom, ...] = (
    _division,
    _division,
    _wide_shift,
    _count_zeros,
    _conditional,
    _public,
)


def subject(w: Writer, _shared: RoundTables) -> Calls:
    def several(w: Writer) -> None:
        for _ in range(w.between(1, 3)):
            w.pick(*_READS, *_ARITHMETIC)(w)

    return mixture(w, *[[several]] * 6)
