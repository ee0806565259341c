"""The bit loops of CRCs of any width, polynomial and direction, and what only resembles them."""

from collections.abc import Callable

from .ciphers import RoundTables
from .subjects import Calls, mixture
from .writer import Writer, initialiser, literal, ones


class _Register:
    """A shift register of `bits` bits, in a variable that may be wider."""

    def __init__(self, w: Writer) -> None:
        self.w, self.is_reflected = w, w.chance(0.5)
        self.bits = w.pick(8, 16, 16, 32, 32, 32, 64, 64, 5, 24, w.between(3, 64))
        fitting = [width for width in (8, 16, 32, 64) if width >= self.bits]
        self.width = w.pick(fitting[0], *fitting)
        self.word = max(self.width, 32)
        self.polynomial = w.random.getrandbits(w.pick(self.bits, self.bits, min(self.bits, 8))) | 1
        if self.is_reflected:
            self.polynomial = int(f"{self.polynomial:0{self.bits}b}"[::-1], 2)
        self.tap = 0 if self.is_reflected else self.bits - 1
        self.style = w.between(0, 6)
        self.table = ""
        if self.style == 6:
            entries = initialiser([w.near(0, 1), self.polynomial])
            self.table = w.table(f"static const u{self.width}", "@[2]", entries)
        start = w.constant(self.width) if w.chance(0.1) else w.operand(self.width)
        mask = literal(ones(w.pick(self.bits, self.width)), self.word)
        self.name = w.let(self.width, f"{start} & {mask}")
        self.value = f"(u{self.word}){self.name}"

    def feedback(self) -> str:
        """The bit at the tap, as 0 or 1."""
        tap, word = self.w.near_count(self.tap, self.width), self.word
        return (
            f"({self.value} >> {tap} & 1)",
            f"(({self.value} & {literal(1 << tap, word)}) != 0)",
            f"((s{word})({self.value} << {word - 1 - tap}) < 0)",
        )[(self.style + self.bits) % 3]

    def step(self, feedback: str, incoming: str = "0") -> None:
        w, name, wide = self.w, self.name, f"(u{self.word})"
        polynomial, xor = w.near_mask(self.polynomial, self.word), w.near("^", "+", "|")
        shift = f"{'>>' if self.is_reflected else '<<'} {w.near(1, 2)}"
        shifted = f"({self.value} {shift} | {wide}{incoming} << {self.bits - 1 - self.tap})"
        w.line(
            (
                f"if ({feedback}) {name} = {shifted} {xor} {polynomial}; else {name} = {shifted};",
                f"{name} = {feedback} ? {shifted} {xor} {polynomial} : {shifted};",
                f"{name} = {shifted} {xor} ({feedback} ? {polynomial} : {w.near(0, 1)});",
                f"{name} = {shifted} {xor} ({polynomial} & -{wide}{feedback});",
                f"{name} = {shifted} {xor} ({polynomial} * {wide}{feedback});",
                f"{name} = {shifted} {xor} ({polynomial} & ~({wide}{feedback} - 1));",
                f"{name} = {shifted} {xor} {self.table}[{feedback}];",
            )[self.style]
        )

    def repeat(self, count: int, body: Callable[[str], None]) -> None:
        """Rolled or unrolled, with the step's number."""
        w = self.w
        if w.chance(0.3):
            # One slip is enough in a long sequence.
            slip = w.between(0, count - 1)
            for number in range(count):
                with w.exactly(number != slip):
                    body(str(number))
            return
        i = w.fresh("i")
        if w.chance(0.4):
            w.line('_Pragma("GCC unroll 1")')
        with w.block(
            f"for (int {i} = 0; {i} < {w.near(str(count), f'{count} - (int)(N % 2)')}; {i}++)"
        ):
            body(i)
            asides = (f"Out[{i} & 31] ^= {self.name};", f"if (!{self.name}) break;")
            if aside := w.near("", *asides, f"w1 += {self.name};"):
                w.line(aside)

    def finish(self) -> None:
        """With or without what was shifted out."""
        w = self.w
        mask = literal(ones(w.pick(self.bits, self.bits, self.width, 8)), self.word)
        w.consume(f"{w.pick('', '', '~')}{self.value} & {mask}", self.width)


def data_first(w: Writer) -> None:
    """Each word of data is xored into the register before its steps."""
    r = _Register(w)
    size = w.pick(*(bits for bits in (4, 8, 8, 8, 16, 32, 64) if bits <= r.bits), min(r.bits, 8))
    for _ in range(w.pick(1, 1, 1, 2, 5, 9) if size <= 8 else w.pick(1, 1, 2)):
        data = f"(u{r.word})({w.operand(64)} & {literal(ones(w.near(size, 64)), 64)})"
        w.line(f"{r.name} ^= {data} << {0 if r.is_reflected else r.bits - size};")
        r.repeat(size, lambda _: r.step(r.feedback()))
    r.finish()


def bit_by_bit(w: Writer) -> None:
    """Each bit of data, from either end, joins the feedback or is shifted in."""
    r, size = _Register(w), w.pick(8, 8, 8, 16, 32, 64, w.between(2, 64))
    data, is_upwards, moves = w.let(64, w.operand(64)), w.chance(0.5), w.chance(0.4)
    joins = w.pick("^", "^", "!=", "")

    def step(i: str) -> None:
        at = "0" if moves else i
        bit = f"({data} >> ({at if is_upwards else f'{size - 1} - {at}'}) & 1)"
        if joins:
            r.step(f"({r.feedback()} {joins} {bit})")
        else:
            r.step(r.feedback(), bit)
        if moves:
            w.line(f"{data} {'>>=' if is_upwards else '<<='} 1;")

    r.repeat(size, step)
    r.finish()
    if w.chance(0.15):
        w.consume(data, 64)


IDIOMS = (data_first, bit_by_bit)


def subject(w: Writer, shared: RoundTables) -> Calls:
    return mixture(w, *[IDIOMS] * 8)
