"""Carry-less multiplication a bit at a time, in many spellings, and what only resembles it."""

from collections.abc import Callable

from .ciphers import RoundTables
from .subjects import Calls, mixture
from .writer import Writer, literal


class _Product:
    """The variables of one multiplication of `bits` bits, all of at least 32."""

    def __init__(self, w: Writer) -> None:
        self.w, self.bits = w, w.pick(8, 16, 32, 32, 32, 64, 64, 64)
        self.word = max(self.bits, w.pick(32, 32, 64))
        self.operator = w.near("^", "+", "|")
        self.style = w.between(0, 5)
        self.a_value = self._operand()
        self.b = w.let(self.word, self.a_value if w.chance(0.1) else self._operand())

    def _operand(self) -> str:
        w, bits = self.w, self.bits
        value = w.constant(bits) if w.chance(0.05) else w.operand(bits)
        # Near misses have bits above those that are multiplied.
        return w.near(f"(u{bits}){value}", f"(s{bits}){value}", w.operand(64))

    def variable(self, width: int, value: str) -> str:
        name = self.w.fresh("t")
        self.w.line(f"{_type(width)} {name} = {value};")
        return name

    def start(self, width: int) -> str:
        return self.variable(width, self.w.pick("0", "0", self.w.variable(self.w.pick(32, 64))))

    def bit(self, index: str) -> str:
        """Bit `index` of b, as 0 or 1."""
        w, b, word = self.w, self.b, self.word
        spellings = (
            f"({b} >> ({index}) & 1)",
            f"(({b} & (u{word})1 << ({index})) != 0)",
            f"({b} << ({word - 1} - ({index})) >> {word - 1})",
            f"({b} >> ({index})) % 2",
        )
        exact = spellings[self.style * self.bits // 8 % 4]
        return w.near(exact, f"(~{b} >> ({index}) & 1)", f"(({b} >> ({index}) & 3) == 1)")

    def add(self, total: str, width: int, bit: str, term: str) -> None:
        """Adds `term` to `total` if `bit` is set."""
        w, wide, assign = self.w, f"({_type(width)})", f"{total} {self.operator}="
        w.line(
            (
                f"if ({bit}) {assign} {term};",
                f"{assign} {bit} ? {term} : {w.near(0, 1)};",
                f"{assign} {term} & -{w.near(wide, '(u32)')}({bit});",
                f"{assign} {term} * {wide}({bit});",
                f"{assign} {term} & ~({wide}({bit}) - 1);",
                f"{total} = {bit} ? {total} {self.operator} {term} : {total};",
            )[self.style]
        )

    def for_each_bit(self, step: Callable[[str], None], first: int = 0, down: bool = False) -> None:
        """Rolled, unrolled or partly so. The index is always in range(first, bits)."""
        w = self.w
        indices = range(w.near(first, first + 1), w.near(self.bits, self.bits - 1, self.bits // 2))
        factor = w.pick(1, 1, 1, 1, 2, 4, len(indices))
        if factor == len(indices) or len(indices) % factor:
            # One slip is enough in a long sequence.
            slip = w.pick(*indices)
            for index in reversed(indices) if down else indices:
                with w.exactly(index != slip):
                    step(str(w.near(index, w.pick(*indices))))
            return
        i, kind = w.fresh("i"), w.pick("int", "unsigned", "u8", "u64")
        end = w.near(str(indices.stop), f"{indices.stop} - N % 2 * {factor}")
        head = (
            f"{kind} {i} = {end}; {i} > {indices.start}; {i} -= {factor}"
            if down
            else f"{kind} {i} = {indices.start}; {i} {w.pick('<', '!=')} {end}; {i} += {factor}"
        )
        with w.block(f"for ({head})"):
            for part in range(factor):
                step(f"{i} - {part + 1}" if down else f"{i} + {part}")
            if aside := w.near("", f"Out[{i} & 31] ^= {self.b};", f"if (w0 == {i}) break;"):
                w.line(aside)

    def finish(self, total: str, width: int) -> None:
        """Uses the low half, the high half, all of it, or some other part."""
        w, bits = self.w, self.bits
        high = min(bits, width - 1)
        shifts = w.pick([0], [high], [0, high], [0, high], [bits - 1]) if width > bits else [0]
        for shift in shifts:
            w.consume(f"{total} >> {shift}", w.pick(bits, bits, min(width, 64)))


def _type(width: int) -> str:
    return "unsigned __int128" if width == 128 else f"u{width}"


def _any_width(p: _Product) -> int:
    return max(p.word, p.w.pick(1, 2, 2) * p.bits)


def indexed(w: Writer) -> None:
    """total ^= a << i for each set bit i."""
    p = _Product(w)
    width = _any_width(p)
    a, total = p.variable(width, p.a_value), p.start(width)

    def step(i: str) -> None:
        if p.style == 3 and p.bits % 16:
            w.line(f"{total} {p.operator}= {a} * ({p.b} & (u{p.word})1 << ({i}));")
        else:
            # The near miss shifts before it widens.
            p.add(total, width, p.bit(i), f"({w.near('', f'(u{p.word})')}{a} << ({i}))")
        if aside := w.near("", "", f"w1 += {total};"):
            w.line(aside)

    p.for_each_bit(step, down=w.chance(0.3))
    p.finish(total, width)


def shifting(w: Writer) -> None:
    """Both operands move; a reduction on the way makes it a field's product instead."""
    p = _Product(w)
    width = _any_width(p)
    a, total = p.variable(width, p.a_value), p.start(width)
    reduction = f" ^ ({a} >> {p.bits - 1} & 1) * {w.constant(p.bits)}" if w.chance(0.15) else ""

    def step(_: str) -> None:
        p.add(total, width, f"({p.b} & 1)", a)
        w.line(f"{a} = {w.pick(f'{a} << {w.near(1, 2)}', f'({a} + {a})')}{reduction};")
        w.line(f"{p.b} >>= {w.near(1, 2)};")

    if w.chance(0.35):
        with w.block(f"while ({w.near(p.b, f'{p.b} > 1', f'{p.b} && {a}')})"):
            step("")
    else:
        p.for_each_bit(step)
    p.finish(total, width)
    if w.chance(0.15):
        w.consume(w.pick(a, p.b), 64)


def horner(w: Writer) -> None:
    """From the top bit down, doubling the total."""
    p = _Product(w)
    width, moves = _any_width(p), w.chance(0.4)
    a, total = p.variable(width, p.a_value), p.start(width)

    def step(i: str) -> None:
        w.line(f"{total} {w.near('<<= 1', '<<= 2', '>>= 1')};")
        p.add(total, width, p.bit(str(p.bits - 1) if moves else i), a)
        if moves:
            w.line(f"{p.b} <<= 1;")

    p.for_each_bit(step, down=True)
    p.finish(total, width)


def two_halves(w: Writer) -> None:
    """Each half in a word of its own, as code without a wider type keeps them."""
    p = _Product(w)
    bits, word = p.bits, p.word
    a, low, high = p.variable(word, p.a_value), p.start(word), p.start(word)

    def spill(i: str) -> None:
        p.add(low, word, p.bit(i), f"({a} << ({i}))")
        # With one less, this is the product of the reversed operands.
        p.add(high, word, p.bit(i), f"({a} >> ({w.near(bits, bits - 1)} - ({i})))")

    def shift_right(i: str) -> None:
        p.add(high, word, p.bit(i), a)
        w.line(f"{low} = {low} >> 1 | ({high} & 1) << {bits - 1}; {high} >>= 1;")

    def shift_left(i: str) -> None:
        w.line(f"{high} = {high} << 1 | ({low} >> {bits - 1} & 1); {low} <<= 1;")
        p.add(low, word, p.bit(i), a)

    match w.between(0, 3):
        case 0:
            p.for_each_bit(shift_right)
        case 1:
            p.for_each_bit(shift_left, down=True)
        case _:
            if not w.deviates():
                p.add(low, word, p.bit("0"), a)
            p.for_each_bit(spill, first=1)
    for half in w.pick([low], [high], [low, high], [low, high]):
        w.consume(half, w.pick(bits, bits, word))


def with_holes(w: Writer) -> None:
    """Integer products of every few bits, whose carries fall into the gaps if those are enough."""
    bits, lanes = w.pick(16, 32, 32, 64, 64), w.pick(4, 4, 4, 4, 3, 5, 2)
    width = max(32, w.pick(1, 2) * bits)
    values = [w.constant(bits) if w.chance(0.08) else w.operand(bits) for _ in range(2)]
    # Only factors with most of their bits set make the longest carries.
    dense = f" | ~({w.operand(bits)} & {w.operand(bits)} & {w.operand(bits)})" * w.chance(0.5)
    a, b = (w.let(bits, value + dense) for value in values)
    masks = [sum(1 << at for at in range(lane, width, lanes)) for lane in range(lanes)]

    def factor(value: str, lane: int) -> str:
        return f"({_type(width)})({value} & {w.near_mask(masks[lane % lanes], max(bits, 32))})"

    parts, slip = [], w.between(0, lanes - 1)
    for lane, mask in enumerate(masks):
        with w.exactly(lane != slip):
            pairs = (w.shuffled([factor(a, i), factor(b, lane - i)]) for i in range(lanes))
            total = w.join([" * ".join(pair) for pair in pairs], "^")
            kept = w.near_mask(mask, min(width, 64))
        if width == 128:
            kept = f"((unsigned __int128){literal(mask >> 64, 64)} << 64 | {kept})"
        parts.append(f"{total} & {kept}")
    product = w.fresh("t")
    w.line(f"{_type(width)} {product} = {w.join(parts)};")
    for shift in w.pick([0], [0], [0, width // 2], [0, width - 1], [width // 2]):
        w.consume(f"{product} >> {shift}", min(w.pick(bits, width), 64))


IDIOMS = (*[indexed, shifting, horner, two_halves, with_holes] * 3, indexed, indexed, with_holes)


def subject(w: Writer, shared: RoundTables) -> Calls:
    return mixture(w, *[IDIOMS] * 6)
