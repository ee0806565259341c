"""Automatic against manual selection"""

from ...bench.algorithms import BURKE_CIPHERS
from ..grids import ratios, speedups, with_mean
from ..lab import Lab
from ..model import PERCENT, SPEEDUP, Block, Chart, Table

_CORES = ("cx-1w", "cx-4w")
_PROFILES = ("burke", "full")


def study(lab: Lab) -> list[Block]:
    rows = lab.bench(["kernels", "hand"], BURKE_CIPHERS, _CORES, exts=_PROFILES)
    control = lab.bench(["kernels", "hand"], BURKE_CIPHERS, _CORES, exts=["none"])
    gains: dict[str, dict[str, float]] = {}
    reached = {}
    for core in _CORES:
        for ext, measured in [("none", control), *((ext, rows) for ext in _PROFILES)]:
            automatic, manual = (
                with_mean(speedups(measured.where(suite=suite, mcpu=core, ext=ext)))
                for suite in ("kernels", "hand")
            )
            gains |= {f"{core}, {ext}, automatic": automatic, f"{core}, {ext}, manual": manual}
            if ext != "none":
                reached[f"{core}, {ext}"] = {
                    cipher: 100 * ratio for cipher, ratio in ratios(automatic, manual).items()
                }
    return [
        "The papers' gains came from assembly. Here the same ciphers are measured both ways: as "
        "plain C for the compiler to select from, and with manually selected intrinsics.",
        Table(
            "selection-reached",
            "The share of the manual version's speedup that the compiler reaches",
            reached,
            PERCENT,
            chart=Chart("bars", "automatic, in % of manual", paired=True),
        ),
        Table(
            "selection-speedups",
            "Speedups by each route",
            gains,
            SPEEDUP,
            note="`none` is the control: the same rewrites or the same manual code, but no new "
            "instruction. What a manual version gains there comes from unrolling and data layout.",
        ),
    ]
