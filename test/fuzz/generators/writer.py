"""The function being generated, and the random choices that all idioms share.

Nothing generated may be undefined, or differ between x86-64, RV64 and RV32: arithmetic is unsigned
and at least 32 bits wide, shift counts and indices are in range by construction, and only whole
statements have side effects.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# The variables that idioms read and update, by width.
STATE = {8: ("b0",), 16: ("h0", "h1"), 32: ("w0", "w1", "w2", "w3"), 64: ("q0", "q1")}


def ones(bits: int) -> int:
    return (1 << bits) - 1


def rotated(value: int, left: int, width: int) -> int:
    return (value << left | value >> width - left) & ones(width)


def literal(value: int, width: int) -> str:
    return f"{value & ones(width):#x}{'ull' if width == 64 else 'u'}"


def promoted(value: str, width: int) -> str:
    """`value` in a type whose arithmetic wraps."""
    return value if width >= 32 else f"(u32){value}"


def initialiser(values: Sequence[int]) -> str:
    return "{" + ",".join(map(hex, values)) + "}"


class Writer:
    # What each file includes.
    header = "fuzz.h"

    def __init__(self, seed: int, number: int | None = None) -> None:
        """Writes the function with that number, or else what all functions share."""
        self.seed, self.is_shared = seed, number is None
        self.name = "shared" if self.is_shared else f"f{number}"
        self.random = random.Random(f"{seed}" if self.is_shared else f"{seed}/{number}")
        # Half of the functions hold only exact idioms, which leaves long chains to rewrite.
        self._miss_rate = self.pick(0, 0, 0.04, 0.15)
        self._declarations: list[str] = []
        self._lines: list[str] = []
        self._depth = 0
        self._names = 0

    def texts(self) -> tuple[str, ...]:
        """What goes into each of the program's files."""
        return ("\n".join([*self._declarations, *self._lines, ""]),)

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.random.sample(items, len(items))

    def values(self, count: int, width: int) -> list[int]:
        return [self.random.getrandbits(width) for _ in range(count)]

    def constant(self, width: int) -> str:
        return literal(self.random.getrandbits(self.pick(5, 11, width, width)), width)

    def deviates(self) -> bool:
        """Whether to add something that may cost a cipher its rewrite."""
        return self.chance(0.3 if self._miss_rate else 0.05)

    def near(self, exact: T, *misses: T) -> T:
        """`exact`, or now and then something that only resembles it."""
        return self.pick(*misses) if self.chance(self._miss_rate) else exact

    @contextmanager
    def exactly(self, is_exact: bool) -> Iterator[None]:
        """Suspends near misses, if `is_exact`."""
        rate = self._miss_rate
        self._miss_rate = 0 if is_exact else rate
        yield
        self._miss_rate = rate

    def near_count(self, count: int, width: int) -> int:
        return self.near(count, (count + 1) % width, (count - 1) % width)

    def near_mask(self, mask: int, width: int) -> str:
        return literal(self.near(mask, mask ^ 1 << self.between(0, width - 1)), width)

    def fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def declare(self, template: str) -> str:
        """Adds a file-scope definition, in which @ stands for its name."""
        name = self.fresh(f"{self.name}_")
        self._declarations.append(template.replace("@", name))
        return name

    def table(self, storage: str, declarator: str, entries: str) -> str:
        """Defines an array, with @ for its name in `declarator`, and returns an lvalue for it."""
        return self.declare(f"{storage} {declarator} = {entries};")

    def line(self, text: str) -> None:
        self._lines.append("  " * self._depth + text)

    @contextmanager
    def block(self, head: str, tail: str = "") -> Iterator[None]:
        self.line(f"{head} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.line(f"}}{tail}")

    @contextmanager
    def named(self, name: str) -> Iterator[None]:
        """Lets a generator of whole functions write one that the driver does not call."""
        own, self.name = self.name, name
        yield
        self.name = own

    def let(self, width: int, value: str) -> str:
        name = self.fresh("t")
        self.line(f"u{width} {name} = {value};")
        return name

    def width(self) -> int:
        return self.pick(32, 32, 32, 32, 64, 64, 64, 16, 8)

    def variable(self, width: int) -> str:
        return self.pick(*STATE[width])

    def operand(self, width: int) -> str:
        """A variable of that width: state, an input, or a value with some bits known."""
        if self.chance(0.55):
            return self.variable(width)
        other = self.width()
        state = promoted(self.variable(width), width)
        return self.let(
            width,
            self.pick(
                self.pick("X", "Y", "X >> 32", "Y >> 16"),
                self.pick("X", "Y"),
                f"C->Key[{self.between(0, 95)}]",
                self.variable(other),
                f"(s{other}){self.variable(other)}",
                f"{state} {self.pick('&', '|', '+', '^')} {self.constant(width)}",
                f"{state} {self.pick('<<', '>>')} {self.between(1, width - 1)}",
                f"{state} {self.pick('+', '^', '*')} {self.variable(width)}",
            ),
        )

    def join(self, parts: Sequence[str], operator: str = "") -> str:
        """Combines `parts` in a tree of any shape; by default as disjoint parts may be."""
        operator = operator or self.pick("|", "|", "^", "+")
        if len(parts) == 1:
            return f"({parts[0]})"
        split = self.pick(len(parts) - 1, self.between(1, len(parts) - 1))
        left, right = self.join(parts[:split], operator), self.join(parts[split:], operator)
        return f"({left} {self.near(operator, '|', '^', '+')} {right})"

    def consume(self, value: str, width: int) -> None:
        """Makes the function's result depend on `value`, however that is extended or cut."""
        value = f"({self.pick('u', 'u', 'u', 's')}{width})({value})"
        target = width if self.chance(0.7) else self.width()
        self.line(f"{self.variable(target)} {self.pick('^=', '^=', '+=', '-=')} (u64){value};")
