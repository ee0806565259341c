"""Your suites"""

from ...cores.cores import load
from ..grids import baseline_cycles_a_byte, cycles_a_byte, speedups, with_mean
from ..lab import Lab
from ..model import CYCLES_PER_BYTE, SPEEDUP, Block, Chart, Table

_PROFILES = ("burke", "full")


def study(lab: Lab) -> list[Block]:
    cores = lab.own.cores or [load("cx-1w"), load("cx-4w")]
    blocks: list[Block] = []
    for number, suite in enumerate(lab.own.suites, 1):
        xlen = 32 if 64 in suite.unsupported else 64
        rows = lab.bench([suite], None, cores, [xlen], _PROFILES)
        gains, costs = {}, {}
        for core, ext in sorted({(row.mcpu, row.ext) for row in rows}):
            chosen, name = rows.where(mcpu=core, ext=ext), f"{core}, {ext}"
            gains[name] = with_mean(speedups(chosen)) if len(chosen) > 1 else speedups(chosen)
            costs[f"{core}, no flag"] = baseline_cycles_a_byte(chosen)
            costs[name] = cycles_a_byte(chosen)
        name, title = f"suite-{number}", f"{suite.name} on RV{xlen}"
        blocks += [
            Table(name, f"{title}: speedup", gains, SPEEDUP, chart=Chart("bars", "speedup")),
            Table(f"{name}-cycles", f"{title}: cycles per byte", costs, CYCLES_PER_BYTE),
        ]
    return blocks
