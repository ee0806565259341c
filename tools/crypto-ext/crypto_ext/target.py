"""The compiler options of the two sides of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

from .errors import Error

BASELINES = {"base": (), "rotates": ("zbkb",), "bitmanip": ("zba", "zbb", "zbs", "zbkb")}
PROFILES = ("none", "burke", "pax", "full")
SUB_EXTENSIONS = ("rot", "sbox", "xbox", "mulmod", "ptlu", "ptlux", "vptlu")
XLENS = (32, 64)
# The papers' third word size, which here is RV64 with the lookups on vector registers.
VECTOR_BITS = 128

_TRIPLE = {32: "riscv32-unknown-elf", 64: "riscv64-linux-gnu"}
_BASE_ISA = {32: "rv32imc", 64: "rv64gc"}


@dataclass(frozen=True)
class Target:
    xlen: int
    baseline: str
    core: str
    # The value of -mcrypto-ext=, or None to leave the flag out.
    ext: str | None = None
    # Standard extensions on top of the baseline's.
    extensions: tuple[str, ...] = ()
    # Whether to keep the two halves of a product adjacent, for a two-result multiplier.
    mul_pairs: bool = False
    # Whether the flag adds the vector forms to `ext`.
    vectors: bool = False

    @property
    def word_size(self) -> int:
        return VECTOR_BITS if self.vectors else self.xlen

    def untimed_flags(self) -> tuple[str, ...]:
        """For code whose speed does not matter, so that one object serves every build."""
        return (f"--target={_TRIPLE[self.xlen]}", f"-march={_BASE_ISA[self.xlen]}", "-O1")

    def flags(self) -> tuple[str, ...]:
        extensions = dict.fromkeys([*BASELINES[self.baseline], *self.extensions])
        return (
            f"--target={_TRIPLE[self.xlen]}",
            f"-march={'_'.join([_BASE_ISA[self.xlen], *extensions])}",
            f"-mtune={self.core}",
            *(["-mcrypto-ext-mul-pairs"] * self.mul_pairs),
            "-mno-scalar-strict-align",
            "-O2",
            *([f"-mcrypto-ext={self.ext}{',vptlu' * self.vectors}"] if self.ext else []),
        )


def require_known(what: str, name: str, valid: Sequence[str]) -> str:
    if name not in valid:
        raise Error(f"unknown {what} '{name}'; choose from {', '.join(valid)}")
    return name
