"""The two-result multiplier (2004 table 10)"""

from ...cores.cores import load
from ..grids import ratios
from ..lab import Lab
from ..model import SPEEDUP, Block, Cause, Chart, Origin, Table
from ..papers import published
from ..public_key import LABELS, cycles, two_results

_KERNELS = ("rsa-encrypt", "ecdh")


def study(lab: Lab) -> list[Block]:
    base = load("fiskiran-2w")
    cores = {}
    for order, window in (("In order", "in-order"), ("Out of order", 32)):
        cores[f"{order}, pipelined"] = base.derive({"window": window})
        for busy in (3, 5):
            changes = {"window": window, "busy.mul32": busy, "latency.mul32": busy}
            cores[f"{order}, {busy} cycles, not pipelined"] = base.derive(changes)
    wide = {"issue_width": 8, "units.memory": 4, "window": 128}
    cores["Eight-way, out of order, one pipelined multiplier"] = base.derive(wide)
    times = cycles(lab, _KERNELS, [*cores.values(), *map(two_results, cores.values())])
    speedups = {
        name: {LABELS[k]: gain for k, gain in ratios(times[core], times[two_results(core)]).items()}
        for name, core in cores.items()
    }
    return [
        "A two-way core issues an adjacent `mul` and `mulhu`, or `clmul` and `clmulh`, of the same "
        "sources as one operation, and the compiler keeps such pairs together. The core without "
        "that multiplier runs code that is scheduled for it. Both are RV32.",
        Table(
            "2004-table-10",
            "Table 10: speedup from the two-result multiplier",
            {"speedup": speedups["In order, pipelined"]},
            SPEEDUP,
            paper=published("2004-table-10"),
            causes=[
                Cause(
                    Origin.MODEL,
                    "Our multiplier is pipelined, so a pair saves one issue slot among the many "
                    "instructions that load, carry and store. The paper does not give its "
                    "multiplier's timing. One that is held for five cycles is the bottleneck, and "
                    "gives the paper's gain.",
                    control="two-result-multipliers",
                    evidence={"speedup": speedups["Out of order, 5 cycles, not pipelined"]},
                )
            ],
        ),
        Table(
            "two-result-multipliers",
            "The same speedup with other multipliers",
            speedups,
            SPEEDUP,
            chart=Chart("bars", "speedup"),
        ),
    ]
