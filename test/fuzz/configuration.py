"""The compiler options that programs are built with."""

import random
from collections.abc import Sequence
from typing import TypeVar

from crypto_ext.target import BASELINES, SUB_EXTENSIONS, XLENS, Target

T = TypeVar("T")


def _deal(number: int, name: str, choices: Sequence[T]) -> T:
    """Deals from shuffled decks, so that even a short run of numbers sees every choice."""
    deck, card = divmod(number, len(choices))
    return random.Random(f"{name}/{deck}").sample(choices, len(choices))[card]


def flags_for(number: int) -> list[str]:
    some = ",".join(random.Random(number).sample(SUB_EXTENSIONS, 3))
    target = Target(
        xlen=_deal(number, "xlen", XLENS),
        baseline=_deal(number, "baseline", list(BASELINES)),
        core=_deal(number, "core", ["cx-1w", "cx-1w", "cx-4w", "cx-4w-plus"]),
        ext=_deal(number, "ext", [*["full"] * 4, "burke", "pax", "pax", "none", some]),
    )
    constant_time = target.ext in ("full", "pax") and _deal(number, "mode", [True, False, False])
    return [
        *(["-mcrypto-ext-constant-time"] if constant_time else []),
        *(flag for flag in target.flags() if flag not in ("-O2", "-mno-scalar-strict-align")),
        _deal(number, "level", ["-O1", "-O2", "-O2", "-O3", "-O3", "-Os", "-Oz"]),
        _deal(number, "alignment", ["-mscalar-strict-align", "-mno-scalar-strict-align"]),
        _deal(number, "lto", ["-fno-lto", "-fno-lto", "-fno-lto", "-flto", "-flto=thin"]),
        _deal(number, "debug", ["-g0", "-g0", "-g0", "-g"]),
        _deal(number, "aliasing", [*["-fstrict-aliasing"] * 3, "-fno-strict-aliasing"]),
    ]
