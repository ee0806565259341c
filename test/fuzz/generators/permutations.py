"""Code that only moves bits about."""

from .rotates import rotate
from .writer import Writer, initialiser, literal, ones, promoted


def _move(w: Writer, value: str, source: int, target: int, bits: int, width: int) -> str:
    """Bits of the variable `value`, from position `source` to `target`, in `width` bits."""
    if bits == 1 and w.chance(0.1):
        return f"({value} >> {source} & 1) ? {literal(1 << target, width)} : 0"
    if w.chance(0.5):
        return f"(u{width})({value} >> {source} & {w.near_mask(ones(bits), width)}) << {target}"
    shift = f"<< {target - source}" if target >= source else f">> {source - target}"
    return f"(u{width})((u64){value} {shift}) & {w.near_mask(ones(bits) << target, width)}"


def gather(w: Writer) -> None:
    """Bits or fields of one or two words in a new order, with holes, repeats and constants."""
    width = w.width()
    sources = [(w.operand(size), size) for size in [w.width(), w.width()][: w.pick(1, 1, 2)]]
    bits, holes = w.pick(1, 1, 1, 2, 4, 8), w.pick(0, 0, 0.1, 0.5)
    wide = max(width, 32)
    parts = [w.near(literal(0, wide), w.constant(wide))]
    for target in range(0, w.pick(width, w.between(8, width) // 8 * 8), bits):
        value, size = w.pick(*sources)
        if not w.chance(holes):
            parts.append(_move(w, value, w.between(0, size - bits), target, bits, wide))
    w.consume(w.join(parts, w.pick("|", "|", "^", "+")), width)


def bit_loop(w: Writer) -> None:
    width, count = w.pick((32, 32), (32, 24), (64, 48), (64, 64), (32, 8))
    positions = w.shuffled(range(width))[:count]
    table = w.declare(f"static const u8 @[] = {initialiser(positions)};")
    value, result = w.operand(width), w.let(width, "0")
    if w.chance(0.7):
        w.line('_Pragma("GCC unroll 64")')
    with w.block(f"for (int k = 0; k < {count}; k++)"):
        bit = f"({value} >> {table}[k] & 1)"
        w.line(w.pick(f"{result} = {result} << 1 | {bit};", f"{result} |= {bit} << k;"))
    w.consume(result, width)


def _swap_mask(w: Writer, width: int) -> tuple[int, str]:
    distance = 1 << w.between(0, width.bit_length() - 2)
    mask = sum(1 << bit for bit in range(width) if not bit & distance)
    return w.near_count(distance, width), w.near_mask(mask & w.pick(-1, *w.values(1, width)), width)


def swap_network(w: Writer) -> None:
    """Delta swaps within a word or, as in DES, between two."""
    width = w.pick(32, 32, 64)
    words = [w.let(width, w.operand(width)) for _ in range(w.pick(1, 2, 2))]
    for _ in range(w.between(1, 7)):
        order = w.shuffled(words)
        high, low = order[0], order[-1]
        distance, mask = _swap_mask(w, width)
        delta = w.let(width, f"({high} >> {distance} ^ {low}) & {mask}")
        w.line(f"{low} ^= {delta}, {high} ^= {delta} << {w.near_count(distance, width)};")
        if w.chance(0.15):
            w.line(f"{low} = {rotate(w, low, w.between(1, width - 1), width)};")
        if w.chance(0.05):
            w.consume(w.pick(delta, low), width)
    for word in words:
        w.consume(word, width)


def byte_swap(w: Writer) -> None:
    width = w.pick(16, 32, 32, 64)
    value, turn = w.operand(w.pick(width, 64)), w.pick(0, 0, 8, 16)
    parts = [
        _move(w, value, at, (turn - 8 - at) % width, 8, max(width, 32))
        for at in range(0, width, 8)
        if w.near(True, False) or at == 0
    ]
    result = w.let(width, w.join(w.shuffled(parts)))
    w.consume(rotate(w, result, w.pick(0, w.between(1, width - 1)), width), width)


def linear_chain(w: Writer) -> tuple[str, int]:
    """Any sequence of the operations that the bit flow sees through, and the result's width."""
    width = w.width()
    history = [w.operand(width)]
    for _ in range(w.between(2, 8)):
        last, n = history[-1], w.between(1, width - 1)
        value, other = promoted(last, width), promoted(w.pick(*history), width)
        mask = w.pick(ones(n), ones(width) - ones(n), *w.values(1, width))
        keep, rest = literal(mask, width), w.near_mask(~mask & ones(width), width)
        step = w.pick(
            f"{value} {w.pick('<<', '>>')} {n}",
            f"(s{width}){last} >> {n}",
            f"{value} {w.pick('&', '&', '|', '^', '+')} {keep}",
            f"{value} ^ {other}",
            f"({value} & {keep}) * {literal(1 << n | 1 << w.between(0, n), width)}",
            w.join([f"{value} & {keep}", f"{other} {w.pick('<<', '>>')} {n} & {rest}"]),
            w.join([f"{value} << {n}", f"{other} >> {width - n}"]),
            rotate(w, last, n, width),
            f"__builtin_bswap{width}({last})" if width > 8 else f"~{value}",
        )
        history.append(w.let(width, step))
        if w.chance(0.2):
            cast, width = f"({w.pick('u', 's')}{width})", w.width()
            history = [w.let(width, cast + history[-1])]
    return history[-1], width


def chain(w: Writer) -> None:
    w.consume(*linear_chain(w))


IDIOMS = (gather, bit_loop, swap_network, byte_swap, chain, chain, chain)
