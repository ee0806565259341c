"""Functions with selects, products, tables and phis, for XorSums to make claims about."""

import random
from itertools import count, product

from .bit_programs import Builder, anything, near
from .semantics import PREDICATES

ARITHMETIC = (
    *("add", "add nsw", "sub", "sub nuw", "mul", "and", "or", "shl", "lshr", "ashr"),
    *("udiv", "urem", "sdiv", "srem"),
)
EXTREMES = ("umin", "umax", "smin", "smax")

_tables = count()


class SumBuilder(Builder):
    def compare(self, predicate, x, y):
        return self.add(1, f"icmp {predicate} i{self.widths[x]} {x}, {y}")

    def select(self, condition, x, y, width):
        return self.add(width, f"select i1 {condition}, i{width} {x}, i{width} {y}")

    def table(self, width, entries):
        name = f"@t{next(_tables)}"
        self.tables[name] = width, entries
        return name

    def address(self, kind, base, *indices):
        operands = ", ".join(f"i{self.widths.get(index, 64)} {index}" for index in indices)
        return self.add(64, f"getelementptr {kind}, ptr {base}, {operands}")

    def load(self, width, pointer):
        return self.add(width, f"load i{width}, ptr {pointer}, align 1")


def every_small_operation():
    """Each operation on narrow operands, and on wide ones that few bits determine."""
    for width, extension in product((1, 3, 4, 16, 64), ("zext", "sext")):
        b = SumBuilder(min(width, 4))
        x, y = (b.resize(name, width, extension) for name in ("%x", "%y"))
        for left, right in ((x, y), (x, x), (x, 1), (b.binary("xor", x, y), y)):
            for opcode in ARITHMETIC:
                # Z3 is slow on wide products and quotients.
                if width < 64 or opcode[1:] not in ("ul", "div", "rem"):
                    b.binary(opcode, left, right)
            for extreme in EXTREMES:
                b.call(extreme, left, right)
            for predicate in PREDICATES:
                last = b.select(b.compare(predicate, left, right), left, y, width)
        yield b.finish(last)


def every_range_test():
    """Comparisons of a wide value with bounds at and beside each power of two."""
    for predicate in PREDICATES:
        b = SumBuilder(12)
        for bit, step, sign in product(range(12), (-1, 0, 1), (1, -1)):
            last = b.compare(predicate, "%x", (sign * 2**bit + step) % 2**12)
        yield b.finish(last)


def _field(rng, b, x, bits):
    width = b.widths[x]
    shifted = b.binary("lshr", x, rng.randrange(max(width - bits, 0) + 1))
    return b.binary("and", shifted, 2 ** min(bits, width) - 1)


def _bit_test(rng, b, x):
    width = b.widths[x]
    bit = rng.choice([width - 1, rng.randrange(width)])
    return rng.choice(
        [
            lambda: b.compare("slt", x, near(rng, 0, width)),
            lambda: b.compare("ugt", x, near(rng, 2**bit - 1, width)),
            lambda: b.compare("ne", b.binary("and", x, near(rng, 2**bit, width)), 0),
            lambda: b.compare("eq", _field(rng, b, x, rng.choice([2, 8])), 0),
        ]
    )()


def _double(rng, b, x, y):
    """A doubling in a binary field, as it may be spelt."""
    width = b.widths[x]
    shifted, polynomial = b.binary("shl", x, 1), rng.getrandbits(width)
    top = near(rng, width - 1, 2) % width
    reduction = rng.choice(
        [
            lambda: b.select(_bit_test(rng, b, x), polynomial, 0, width),
            lambda: b.binary("mul", b.binary("lshr", x, top), polynomial),
            lambda: b.binary("and", b.binary("ashr", x, top), polynomial),
            lambda: b.binary("and", b.binary("sub", 0, b.binary("lshr", x, top)), polynomial),
        ]
    )()
    return b.binary("xor", shifted, reduction)


def _packed(rng, b, x, y):
    """Spreads one bit of each byte, by a product or by a difference."""
    width = b.widths[x]
    ones = near(rng, 0x0101010101010101 % 2**width, width)
    bits = b.binary("and", x, ones)
    if rng.random() < 0.5 or width < 9:
        return b.binary("mul", bits, rng.choice([0x1B, 0x1B, 0x11B]) % 2**width)
    return b.binary("sub", b.binary("shl", bits, rng.choice([7, 8])), bits)


def _choose(rng, b, x, y):
    """A select whose arms differ by a constant, by a few bits or by anything."""
    width = b.widths[x]
    other = b.resize(y, width)
    change = rng.choice([rng.getrandbits(width), _field(rng, b, other, 3), other])
    arms = [b.binary(rng.choice(["xor", "xor", "or disjoint", "add nuw"]), x, change), x]
    arms[1] = rng.choice([x, x, 0, _field(rng, b, x, 2)])
    return b.select(_bit_test(rng, b, rng.choice([x, y])), *rng.sample(arms, 2), width)


def _entries(rng, bits, width):
    """Random, affine, affine but for one entry, or with bits that never change."""
    kind = rng.choice(["random", "random", "affine", "nearly affine", "masked"])
    if "affine" not in kind:
        mask, fixed = (rng.getrandbits(width) * (kind == "masked") for _ in range(2))
        return [rng.getrandbits(width) & ~mask | fixed for _ in range(2**bits)]
    entries = [rng.getrandbits(width)]
    for column in (rng.getrandbits(width) for _ in range(bits)):
        entries += [entry ^ column for entry in entries]
    entries[rng.choice([0, -1, rng.randrange(2**bits)])] ^= kind == "nearly affine"
    return entries


def _look_up(rng, b, x, y):
    bits, width = rng.choice([1, 2, 3, 4, 4, 4, 5, 8]), rng.choice([8, 8, 16, 32, 64])
    width = 8 if bits == 8 else width
    entries = _entries(rng, bits, width)
    # The table may be too short for the index.
    table = b.table(width, entries[: rng.choice([None] * 5 + [len(entries) * 3 // 4])])

    def index(value, size):
        return b.resize(_field(rng, b, value, size), rng.choice([32, 64]))

    def in_rows():
        row = 2 ** (bits // 2)
        second = index(rng.choice([x, y]), bits // 2)
        return b.address(f"[{row} x i{width}]", table, index(x, bits - bits // 2), second)

    def from_middle():
        middle = b.address(f"i{width}", table, len(entries) // 2)
        return b.address(f"i{width}", middle, b.resize(x, bits))

    pointer = rng.choice(
        [
            *[lambda: b.address(f"i{width}", table, index(x, bits))] * 3,
            lambda: b.address(f"i{width}", table, x),
            lambda: b.address("i8", b.address(f"i{width}", table, index(x, bits - 1)), 1),
            lambda: b.address(f"[3 x i{width}]", table, index(x, max(bits - 2, 0)), 1),
            in_rows,
            from_middle,
        ]
    )()
    return b.load(rng.choice([width, width, width, 8]) if len(entries) > 2 else 8, pointer)


def _small(rng, b, x, y):
    """Arithmetic on a few bits, which may be those of a lookup and of its index."""
    width = b.widths[x]
    left = rng.choice([x, _field(rng, b, x, 4)]) if width <= 16 else b.resize(x, 8)
    width = b.widths[left]
    right = rng.choice([rng.getrandbits(width), _field(rng, b, b.resize(y, width), 4)])
    return b.binary(rng.choice(ARITHMETIC), left, right)


def _add(rng, b, x, y):
    return b.binary("xor", x, b.resize(y, b.widths[x]))


_STEPS = (_double, _packed, _choose, _choose, _look_up, _look_up, _small, _add, _add, anything)


def _chain(rng, b, values, length):
    for _ in range(length):
        values.append(rng.choice(_STEPS)(rng, b, values[-1], rng.choice(values)))
    return values[-1]


def random_mix(seed):
    rng = random.Random(seed)
    b = SumBuilder(rng.choice([4, 8, 8, 8, 16, 32, 64]))
    return b.finish(_chain(rng, b, ["%y", "%x"], rng.randrange(2, 7)))


def random_loop(seed):
    """Bytes in wider phis, each fed by the next. An upper bit may take many trips to arrive."""
    rng = random.Random(seed)
    b, width = SumBuilder(8), rng.choice([16, 32, 64])
    b.lines.append("entry:")
    starts = [b.resize(name, width) for name in ("%x", "%y")]
    starts += [b.binary("and", starts[0], 15), b.binary("shl", starts[1], 4), 1]
    b.lines += ["br label %loop", "loop:"]
    first = len(b.lines)
    phis = [b.add(width, "phi") for _ in range(rng.randrange(1, 7))]
    last = rng.choice(
        [
            lambda: b.binary("shl", phis[0], 1),
            lambda: b.binary("xor", phis[0], near(rng, 0x63, width) | rng.choice([0, 0x100])),
            lambda: b.resize(b.resize(phis[0], 8), width, rng.choice(["zext", "sext"])),
            lambda: b.resize(_chain(rng, b, list(reversed(phis)), 2), width),
        ]
    )()
    following = [*(b.binary("xor", phi, starts[0]) for phi in phis[1:]), last]
    for n, (phi, value) in enumerate(zip(phis, following, strict=True)):
        start = rng.choice([*starts, *starts[:2] * 3])
        b.lines[first + n] = f"{phi} = phi i{width} [ {start}, %entry ], [ {value}, %loop ]"
    b.lines += [f"br i1 {b.compare('eq', last, 0)}, label %exit, label %loop", "exit:"]
    return b.finish(b.binary("lshr", phis[0], 8))
