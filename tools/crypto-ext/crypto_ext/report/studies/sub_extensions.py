"""What each sub-extension adds"""

from ...bench.algorithms import BURKE_CIPHERS
from ..grids import speedups, with_mean
from ..lab import Lab
from ..model import SPEEDUP, Block, Chart, Table

_CORES = ("cx-1w", "cx-4w")
# Each value of -mcrypto-ext= has one sub-extension more than the last.
_STEPS = {
    "none": "No new instruction",
    "rot": "+ rot",
    "rot,sbox": "+ sbox",
    "rot,sbox,xbox": "+ xbox",
    "burke": "+ mulmod (burke)",
    "rot,sbox,xbox,mulmod,ptlu": "+ ptlu",
    "full": "+ ptlux (full)",
}


def study(lab: Lab) -> list[Block]:
    rows = lab.bench(["kernels"], BURKE_CIPHERS, _CORES, exts=list(_STEPS))
    return [
        "The sub-extensions are switched on one after another, so the step from each row to the "
        "next is what one adds to those before it. The first row has the compiler's rewrites "
        "alone.",
        *(
            Table(
                f"sub-extensions-{core}",
                f"Speedup on {core}",
                {
                    step: with_mean(speedups(rows.where(mcpu=core, ext=ext)))
                    for ext, step in _STEPS.items()
                },
                SPEEDUP,
                chart=Chart("bars", "speedup"),
            )
            for core in _CORES
        ),
    ]
