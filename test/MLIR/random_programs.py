"""Seeded MLIR programs, full of cipher idioms and of near misses, with no undefined behaviour."""

import random
from dataclasses import dataclass

WIDTHS = (8, 16, 32, 32, 64)
TABLE, GLOBAL, OUT = "memref<4x256xi32>", "memref<100xi8>", "memref<4096xi64>"


@dataclass(frozen=True)
class Value:
    name: str
    type: str

    @property
    def width(self):
        return int(self.type[1:])


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.values = []
        self.outputs = 0

    def emit(self, text, type_):
        value = Value(f"%v{len(self.lines)}", type_)
        self.lines.append(f"{value.name} = {text}")
        return value

    def constant(self, number, type_):
        number = number if type_ == "index" else number % (1 << int(type_[1:]))
        return self.emit(f"arith.constant {number} : {type_}", type_)

    def op(self, name, a, b):
        type_ = (a if isinstance(a, Value) else b).type
        a, b = (x if isinstance(x, Value) else self.constant(x, type_) for x in (a, b))
        if name in ("andi", "ori", "xori", "addi", "muli") and self.chance(0.5):
            a, b = b, a
        if name in ("eq", "ult", "ule"):
            return self.emit(f"arith.cmpi {name}, {a.name}, {b.name} : {type_}", "i1")
        return self.emit(f"arith.{name} {a.name}, {b.name} : {type_}", type_)

    def cast(self, name, x, type_):
        return self.emit(f"arith.{name} {x.name} : {x.type} to {type_}", type_)

    def resize(self, x, width):
        if x.width == width:
            return x
        return self.cast("trunci" if width < x.width else "extui", x, f"i{width}")

    def select(self, condition, then, otherwise, type_):
        """The arms are functions, so that they can be built inside an scf.if."""
        if self.chance(0.5):
            arms = f"{then().name}, {otherwise().name}"
            return self.emit(f"arith.select {condition.name}, {arms} : {type_}", type_)
        result = self.emit(f"scf.if {condition.name} -> {type_} {{", type_)
        self.lines += [f"scf.yield {then().name} : {type_}", "} else {"]
        self.lines += [f"scf.yield {otherwise().name} : {type_}", "}"]
        return result

    def chance(self, probability):
        return self.random.random() < probability

    def usually(self, right, *wrong):
        return self.random.choice(wrong) if self.chance(0.07) else right

    def pick(self, width=None):
        pool = self.values[:8] if self.chance(0.4) else self.values[-6:]
        return self.resize(self.random.choice(pool), width or self.random.choice(WIDTHS))

    def join(self, a, b):
        return self.op(self.random.choice(["ori", "xori", "addi"]), a, b)

    def shift_right(self, x, amount):
        return self.op(self.usually("shrui", "shrsi"), x, amount)

    def rotate(self):
        x = self.pick()
        if self.chance(0.3):
            x = self.op("xori", x, self.pick(x.width))
        left = self.random.randrange(1, x.width)
        right = self.usually(x.width - left, x.width - left - 1)
        rotated = self.join(self.op("shli", x, left), self.shift_right(x, right))
        return self.op("xori", rotated, self.pick(x.width)) if self.chance(0.4) else rotated

    def variable_rotate(self):
        x = self.pick()
        amount = self.pick(x.width)
        negated = self.op("subi", self.usually(self.random.choice([0, x.width]), 4), amount)
        amounts = [
            self.op("andi", n, self.usually(x.width - 1, x.width // 2 - 1))
            if self.chance(0.7)
            else self.op("remui", n, self.usually(x.width, x.width - 1))
            for n in self.random.sample([amount, negated], 2)
        ]
        return self.join(self.op("shli", x, amounts[0]), self.shift_right(x, amounts[1]))

    def gather(self):
        sources = [self.pick() for _ in range(self.random.choice([1, 1, 2, 3]))]
        width = self.random.choice([*WIDTHS, 28, 48])
        result = self.constant(self.usually(0, 0x55), f"i{width}")
        for to in self.random.sample(range(width), self.random.randrange(3, min(width, 24))):
            x = self.random.choice(sources)
            shifted = self.shift_right(x, self.random.randrange(x.width))
            bit = self.op("andi", shifted, 3 if self.chance(0.01) else 1)
            result = self.join(result, self.op("shli", self.resize(bit, width), to))
        return result

    def exchanges(self):
        a = self.pick()
        b = self.pick(a.width)
        for _ in range(self.random.randrange(1, 5)):
            shift = self.random.randrange(1, a.width)
            mask = self.random.getrandbits(self.usually(a.width - shift, a.width))
            t = self.op("andi", self.op("xori", self.shift_right(a, shift), b), mask)
            b, a = self.op("xori", a, self.op("shli", t, shift)), self.op("xori", b, t)
        self.keep(a)
        return b

    def index(self, size):
        bits = self.random.choice([n for n in (1, 5, 6, 8, 8) if 1 << n <= size])
        x = self.pick()
        x = self.shift_right(x, self.usually(8 * self.random.randrange(x.width // 8), 3))
        mask = (1 << bits) - self.usually(1, 2)
        if self.chance(0.3):
            cast = self.random.choice(["index_cast", "index_castui"])
            field = self.op("andi", self.cast(cast, x, "index"), mask)
        else:
            field = self.cast("index_castui", self.op("andi", x, mask), "index")
        if self.chance(0.1):
            field = self.op("xori", field, 1)
        return self.op("addi", field, self.random.randint(0, size - (1 << bits))).name

    def lookup(self, x=None):
        if not x and self.chance(0.3):
            return self.emit(f"memref.load %global[{self.index(100)}] : {GLOBAL}", "i8")
        row = self.constant(self.random.randrange(4), "index")
        place = f"%table[{row.name}, {self.index(256)}] : {TABLE}"
        entry = self.emit(f"memref.load {place}", "i32")
        if self.chance(0.15):
            self.lines.append(f"memref.store {self.pick(32).name}, {place}")
        return self.op("xori", x, entry) if x else entry

    def lookup_group(self):
        x = self.pick(32)
        for _ in range(self.random.randrange(2, 6)):
            x = self.lookup(x)
        return x

    def product(self):
        width = self.random.choice([32, 64])
        a, b = (self.resize(self.pick(self.usually(16, 17)), width) for _ in range(2))
        if width == 64 and self.chance(0.7):
            a, b = (
                self.select(
                    self.op("eq", x, self.usually(0, 1)),
                    lambda: self.constant(65536, "i64"),
                    lambda x=x: x,
                    "i64",
                )
                for x in (a, b)
            )
            result = self.op("remui", self.op("muli", a, b), self.usually(65537, 65535))
        else:
            p = self.op("muli", a, b)

            def reduced():
                low, high = self.op("andi", p, 0xFFFF), self.shift_right(p, 16)
                borrow = self.resize(self.op("ult", *self.usually((low, high), (high, low))), width)
                return self.op("addi", self.op("subi", low, high), borrow)

            def negated():
                return self.op("subi", self.op("subi", self.usually(1, 0), a), b)

            result = self.select(self.op("eq", p, 0), negated, reduced, p.type)
        return self.resize(result, self.usually(16, 32))

    def arithmetic(self):
        x = self.pick()
        other = self.pick(x.width) if self.chance(0.8) else self.random.getrandbits(x.width)
        return self.op(self.random.choice(["addi", "subi", "xori", "andi", "ori"]), x, other)

    def loop(self):
        x = self.pick(64)
        start, end, step = (self.constant(n, "index").name for n in (0, 3, 1))
        carried = Value(f"%x{len(self.lines)}", "i64")
        result = self.emit(
            f"scf.for %i{len(self.lines)} = {start} to {end} step {step} "
            f"iter_args({carried.name} = {x.name}) -> i64 {{",
            "i64",
        )
        outside = self.values
        self.values = [*outside, carried]
        for _ in range(3):
            self.keep(self.idiom())
        total = self.op("addi", carried, self.resize(self.values[-1], 64))
        self.lines += [f"scf.yield {total.name} : i64", "}"]
        self.values = outside
        return result

    def idiom(self):
        idioms = [self.rotate, self.rotate, self.variable_rotate, self.gather, self.exchanges]
        idioms += [self.lookup, self.lookup_group, self.product, self.product, self.arithmetic]
        return self.random.choice(idioms)()

    def keep(self, x):
        """Some values are only used by later ones, so that shapes run together."""
        self.values.append(x)
        if self.chance(0.7):
            place = self.constant(self.outputs, "index")
            self.lines.append(f"memref.store {self.resize(x, 64).name}, %out[{place.name}] : {OUT}")
            self.outputs += 1


def generate(seed, steps):
    """A module for Inputs/random-driver.c."""
    program = Program(seed)
    inputs = [
        program.emit(f"memref.load %in[{program.constant(i, 'index').name}] : memref<8xi64>", "i64")
        for i in range(8)
    ]
    for step in range(steps):
        if step % 12 == 0:
            program.values = list(inputs)
        program.keep(program.loop() if program.chance(0.05) else program.idiom())
    count = program.constant(program.outputs, "i32")
    entries = [program.random.getrandbits(8) for _ in range(100)]
    return "\n".join(
        [
            f'memref.global "private" constant @global : {GLOBAL} = dense<{entries}>',
            f"func.func @program(%in: memref<8xi64>, %table: {TABLE}, %out: {OUT}) -> i32",
            "attributes {llvm.bareptr} {",
            f"%global = memref.get_global @global : {GLOBAL}",
            *program.lines,
            f"return {count.name} : i32",
            "}\n",
        ]
    )
