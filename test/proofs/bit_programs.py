"""Functions that move bits, for the bit flow to make claims about."""

import random
from itertools import count, product

from .ir import Function

WIDTHS = (1, 7, 8, 16, 24, 32, 32, 32, 48, 64, 64)
JOINS = ("and", "or", "or disjoint", "xor", "add", "add nuw")
SHIFTS = ("shl", "shl nuw", "shl nsw", "lshr", "lshr exact", "ashr")

_numbers = count()


class Builder:
    """Builds a function of %x and %y. Operands are names or numbers."""

    def __init__(self, width):
        self.parameters = {"%x": width, "%y": width}
        self.widths, self.lines, self.tables = dict(self.parameters), [], {}

    def add(self, width, definition):
        name = f"%v{len(self.lines)}"
        self.widths[name] = width
        self.lines.append(f"{name} = {definition}")
        return name

    def binary(self, opcode, x, y):
        width = self.widths.get(x) or self.widths[y]
        return self.add(width, f"{opcode} i{width} {x}, {y}")

    def call(self, intrinsic, *operands):
        width = self.widths[operands[0]]
        arguments = ", ".join(f"i{width} {operand}" for operand in operands)
        return self.add(width, f"call i{width} @llvm.{intrinsic}.i{width}({arguments})")

    def resize(self, x, width, extension="zext"):
        own = self.widths[x]
        opcode = "trunc" if width < own else extension
        return x if width == own else self.add(width, f"{opcode} i{own} {x} to i{width}")

    def partly_known(self, x, pattern):
        """`pattern` has a 0, a 1 or a ? for each bit."""
        kept, ones = (int("".join("01"[bit == c] for bit in pattern), 2) for c in "?1")
        return self.binary("or", self.binary("and", x, kept), ones)

    def finish(self, result):
        lines = (*self.lines, f"ret i{self.widths[result]} {result}")
        return Function(f"f{next(_numbers)}", self.parameters, lines, self.tables)


def every_move(widths):
    """Each shift and funnel shift by each amount, each cast, and each reversal."""
    for width in widths:
        for amount in range(min(width + 2, 2**width)):
            b = Builder(width)
            for opcode in SHIFTS:
                b.binary(opcode, "%x", amount)
            b.call("fshl", "%x", "%y", amount)
            yield b.finish(b.call("fshr", "%x", "%y", amount))
        b = Builder(width)
        for other, extension in product(sorted(set(WIDTHS)), ("zext", "sext")):
            b.resize("%x", other, extension)
        if width % 16 == 0:
            b.call("bswap", "%x")
        yield b.finish(b.call("bitreverse", "%x") if width > 1 else "%x")


def every_join(width):
    """Each join and product of operands with each choice of known bits.

    Masks vary which bits of the result are used, and an xor cancels one operand, since only
    what ends as a gather is printed.
    """
    patterns = list(product("01?", repeat=width))
    for left, right in product(patterns, repeat=2):
        b = Builder(width)
        x, y = b.partly_known("%x", left), b.partly_known("%y", right)
        for opcode in JOINS:
            joined = b.binary(opcode, x, y)
            for value, bit in product((joined, b.binary("xor", joined, y)), range(width)):
                b.binary("and", value, 1 << bit)
        yield b.finish(joined)
    for pattern in product("01?", repeat=width + 1):
        b = Builder(width + 1)
        x = b.partly_known("%x", pattern)
        for factor in range(2 ** (width + 1)):
            last = b.binary("xor", b.binary("mul", x, factor), x)
        yield b.finish(last)


def near(rng, number, width):
    """Usually `number`, and sometimes one bit away."""
    return number ^ (rng.random() < 0.1) << rng.randrange(width)


def _swap(rng, b, x, y):
    """Exchanges some bits of x with those a little higher up."""
    width = b.widths[x]
    distance = rng.randrange(width)
    mask = rng.getrandbits(width - distance)
    mask = near(rng, mask & ~(mask << distance), width)
    t = b.binary("and", b.binary("xor", b.binary("lshr", x, distance), x), mask)
    if distance and rng.random() < 0.3:
        return b.binary("xor", x, b.binary("mul", t, 1 + (1 << distance)))
    return b.binary("xor", b.binary("xor", x, t), b.binary("shl", t, distance))


def _select(rng, b, x, y):
    """Takes some bits from x and the others from y."""
    width = b.widths[x]
    mask = rng.getrandbits(width)
    other = b.binary("and", b.resize(y, width), near(rng, mask ^ (2**width - 1), width))
    return b.binary(rng.choice(JOINS[1:]), b.binary("and", x, mask), other)


def _gather(rng, b, x, y):
    """Moves bits one at a time."""
    width = b.widths[x]
    result = b.binary("and", x, 1)
    for to in rng.sample(range(width), min(width, rng.choice([3, 12]))):
        bit = b.binary("and", b.binary("lshr", x, rng.randrange(width)), 1)
        result = b.binary(rng.choice(JOINS[1:5]), result, b.binary("shl", bit, to))
    return result


def _rotate(rng, b, x, y):
    width = b.widths[x]
    left = rng.randrange(width)
    if rng.random() < 0.5:
        return b.call(rng.choice(["fshl", "fshr"]), x, x, left)
    right = b.binary(rng.choice(["lshr"] * 4 + ["ashr"]), x, -left % width)
    return b.binary(rng.choice(JOINS[1:]), b.binary("shl", x, left), right)


def anything(rng, b, x, y):
    width = b.widths[x]
    return rng.choice(
        [
            lambda: b.binary(rng.choice(SHIFTS), x, rng.randrange(width)),
            lambda: b.binary(rng.choice(JOINS), x, rng.getrandbits(width)),
            lambda: b.binary(rng.choice([*JOINS, "xor", "xor", "sub"]), x, b.resize(y, width)),
            lambda: b.resize(x, rng.choice(WIDTHS), rng.choice(["zext", "sext"])),
            lambda: b.call("bswap", x) if width % 16 == 0 else x,
        ]
    )()


def random_chain(seed):
    """A few idioms, some of them near misses, each applied to the last one's result."""
    rng = random.Random(seed)
    b = Builder(rng.choice(WIDTHS))
    values = ["%y", "%x"]
    for _ in range(rng.randrange(2, 7)):
        step = rng.choice([_swap, _select, _gather, _rotate, anything, anything])
        values.append(step(rng, b, values[-1], rng.choice(values)))
    return b.finish(values[-1])


def xor_tree(seed):
    """Xors of rotated values, some of which are used twice."""
    rng = random.Random(seed)
    width = rng.choice([32, 64])
    b = Builder(width)
    values = ["%x", "%y"]
    # Z3 is slow on a long parity.
    for _ in range(rng.randrange(2, 5)):
        operands = [values[-1], rng.choice(values)]
        rotated = [_rotate(rng, b, x, x) if rng.random() < 0.6 else x for x in operands]
        values.append(b.binary("xor", *rotated))
    return b.finish(rng.choice([values[-1], b.call("fshl", values[-1], values[-1], 5)]))


def carryless_product(seed):
    """An unrolled product of two bytes, in which a count or a mask may be wrong."""
    rng = random.Random(seed)
    width = rng.choice([8, 16, 32, 64])
    b = Builder(8)
    x, y = (b.resize(name, width, rng.choice(["zext"] * 4 + ["sext"])) for name in ("%x", "%y"))

    def slip(number):
        return number ^ (rng.random() < 0.02) << rng.randrange(3)

    def row(n):
        shifted, bit = b.binary("shl", x, slip(n)), b.binary("and", b.binary("lshr", y, n), slip(1))
        sign = b.binary("shl", y, slip(width - 1 - n))
        return rng.choice(
            [
                lambda: b.binary("mul", shifted, bit),
                lambda: b.binary("and", shifted, b.binary("sub", 0, bit)),
                lambda: b.binary("and", shifted, b.binary("ashr", sign, slip(width - 1))),
            ]
        )()

    total = row(0)
    for n in range(1, 8):
        total = b.binary("xor", total, row(slip(n)))
    return b.finish(b.binary("lshr", total, rng.choice([0, 0, 7])))
