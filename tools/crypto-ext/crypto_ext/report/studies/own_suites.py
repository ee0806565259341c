"""Your suites"""

from ...cores.cores import load
from ..grids import baseline_cycles_a_byte, cycles_a_byte, speedups, with_mean
from ..lab import Lab, Rows
from ..machines import by_word_size
from ..model import CYCLES_PER_BYTE, SPEEDUP, Block, Chart, Table

_PROFILES = ("burke", "full")


def study(lab: Lab) -> list[Block]:
    machines = lab.own.cores or [load("cx-1w"), load("cx-4w")]
    blocks: list[Block] = []
    for number, suite in enumerate(lab.own.suites, 1):
        groups = by_word_size(machines, default=32 if 64 in suite.unsupported else 64)
        for xlen, cores in groups.items():
            name = f"suite-{number}" + f"-rv{xlen}" * (len(groups) > 1)
            rows = lab.bench([suite], None, cores, [xlen], _PROFILES)
            blocks += _tables(name, f"{suite.name} on RV{xlen}", rows)
    return blocks


def _tables(name: str, title: str, rows: Rows) -> list[Table]:
    gains, costs = {}, {}
    for core, ext in sorted({(row.mcpu, row.ext) for row in rows}):
        chosen, label = rows.where(mcpu=core, ext=ext), f"{core}, {ext}"
        gains[label] = with_mean(speedups(chosen)) if len(chosen) > 1 else speedups(chosen)
        costs[f"{core}, no flag"] = baseline_cycles_a_byte(chosen)
        costs[label] = cycles_a_byte(chosen)
    return [
        Table(name, f"{title}: speedup", gains, SPEEDUP, chart=Chart("bars", "speedup")),
        Table(f"{name}-cycles", f"{title}: cycles per byte", costs, CYCLES_PER_BYTE),
    ]
