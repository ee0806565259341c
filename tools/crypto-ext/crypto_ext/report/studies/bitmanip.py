"""What is left over Zba and Zbb"""

from ...bench.algorithms import BURKE_CIPHERS
from ..grids import by_cipher, ratios, speedups, with_mean
from ..lab import Lab
from ..model import SPEEDUP, Block, Chart, Table

_CORES = ("cx-1w", "cx-4w")
_PROFILES = ("burke", "full")


def study(lab: Lab) -> list[Block]:
    rows = lab.bench(
        ["kernels"], BURKE_CIPHERS, _CORES, exts=_PROFILES, baselines=["rotates", "bitmanip"]
    )
    values = {}
    for core in _CORES:
        without, standard = (
            by_cipher(rows.where(mcpu=core, baseline=isa), lambda row: row.baseline_cycles)
            for isa in ("rotates", "bitmanip")
        )
        values[f"{core}: Zba, Zbb, Zbs alone"] = with_mean(ratios(without, standard))
        for ext in _PROFILES:
            on_top = rows.where(mcpu=core, baseline="bitmanip", ext=ext)
            values[f"{core}: {ext} on top"] = with_mean(speedups(on_top))
    return [
        "RISC-V has since gained shift-and-add (Zba), which shortens a table lookup, and other bit "
        "manipulation (Zbb, Zbs). The first row for each core is what those gain over Zbkb alone. "
        "In the other rows both builds have them.",
        Table("bitmanip", "Speedups", values, SPEEDUP, chart=Chart("bars", "speedup")),
    ]
