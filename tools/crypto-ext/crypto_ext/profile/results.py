"""What a profile holds. The fields, in order, are those of the JSON output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from ..running.places import Place


class Operation(StrEnum):
    """The classes of the operation mix, as xcrypt-profile names them."""

    LOOKUP = auto()
    ARITHMETIC = auto()
    LOGIC = auto()
    SHIFT = auto()
    ROTATE = auto()
    VARIABLE_ROTATE = auto()
    MULTIPLY = auto()
    BINARY_MULTIPLY = auto()
    PERMUTATION = auto()
    CIPHER = auto()
    MEMORY = auto()
    CONTROL = auto()
    OTHER = auto()


# Burke, McDonald and Austin (2000), figure 7, which needs no "Other".
BURKE_CLASSES = {
    "Arithmetic": [Operation.ARITHMETIC],
    "Logic": [Operation.LOGIC, Operation.SHIFT],
    "Rotates": [Operation.ROTATE, Operation.VARIABLE_ROTATE],
    "Multiplies": [Operation.MULTIPLY, Operation.BINARY_MULTIPLY],
    "Substitutions": [Operation.LOOKUP],
    "Permutes": [Operation.PERMUTATION],
    "Loads/Stores": [Operation.MEMORY],
    "Control": [Operation.CONTROL],
    "Other": [Operation.CIPHER, Operation.OTHER],
}
# Fiskiran and Lee (2005), table 3.
FISKIRAN_CLASSES = {
    "Table lookup": [Operation.LOOKUP],
    "Arithmetic": [Operation.ARITHMETIC],
    "Logical": [Operation.LOGIC],
    "Multiplication": [Operation.MULTIPLY, Operation.BINARY_MULTIPLY],
    "Fixed shift/rotate": [Operation.SHIFT, Operation.ROTATE],
    "Variable rotate": [Operation.VARIABLE_ROTATE],
    "Other": [
        Operation.PERMUTATION,
        Operation.CIPHER,
        Operation.MEMORY,
        Operation.CONTROL,
        Operation.OTHER,
    ],
}


@dataclass(frozen=True)
class Cost:
    instructions: int = 0
    cycles: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.instructions + other.instructions, self.cycles + other.cycles)


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int

    @property
    def rate(self) -> float | None:
        return self.hits / self.total if self.total else None


@dataclass(frozen=True)
class FunctionCost:
    """A function's own instructions, with what was inlined into it but not its callees."""

    # Empty for code without a symbol.
    name: str
    # The name of its shared library; empty in the program itself.
    module: str
    instructions: int
    cycles: int


@dataclass(frozen=True)
class LineCost:
    file: str
    line: int
    function: str
    instructions: int
    cycles: int


@dataclass(frozen=True)
class Table:
    name: str
    # Of "load", "sbox" and "on-chip".
    access: list[str]
    entries: int
    # In bits.
    width: int
    # How many distinct entries were accessed.
    touched: int
    lookups: int
    writes: int


@dataclass(frozen=True)
class Predictable:
    instruction: str
    place: Place
    rate: Rate


@dataclass(frozen=True)
class Predictability:
    """How often an instruction's integer result is the same as its last."""

    results: Rate
    # Those that depend on a lookup, or on an XOR, product or rotate of data.
    mixed: Rate
    # The most predictable of the mixed ones.
    best: Predictable | None


@dataclass(frozen=True)
class Profile:
    core: str
    function: str | None
    # How many outermost calls of the function were counted; 0 for a whole program.
    calls: int
    returncode: int
    instructions: int
    cycles: int
    # These three lists start with the most cycles or lookups.
    functions: list[FunctionCost]
    lines: list[LineCost]
    tables: list[Table]
    # In tables past the limit on how many one instruction may have listed.
    unlisted_lookups: int
    mix: dict[Operation, Cost]
    caches: dict[str, Rate]
    branches: Rate
    # "caches" and "predictor" if the core has none, so that those rates are of a stand-in.
    assumed: list[str]
    # The cycles with no limit, and with each of the core's alone; None and empty unless asked for.
    dataflow_cycles: int | None
    bottlenecks: dict[str, int]
    values: Predictability

    @property
    def cpi(self) -> float:
        return self.cycles / self.instructions

    @property
    def ipc(self) -> float:
        return self.instructions / self.cycles

    @property
    def ilp(self) -> float | None:
        """The instructions per cycle that dependences alone allow."""
        return self.instructions / self.dataflow_cycles if self.dataflow_cycles else None


def regroup(
    mix: Mapping[Operation, Cost], classes: Mapping[str, Sequence[Operation]]
) -> dict[str, Cost]:
    return {name: sum((mix[o] for o in members), Cost()) for name, members in classes.items()}
