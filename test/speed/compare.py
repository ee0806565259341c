"""Says how measured rows differ from the record."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from crypto_ext.support.columns import format_columns

from .record import Cycles, Record, Row

TOLERANCE_PERCENT = 1


class Verdict(StrEnum):
    """The gravest come first."""

    FAILED = "failed"
    VANISHED = "vanished"
    SLOWER = "slower"
    BASELINE = "baseline moved"
    FASTER = "faster"
    NEW = "new"
    CLOSE = f"within {TOLERANCE_PERCENT}%"


@dataclass(frozen=True)
class Difference:
    row: Row
    verdict: Verdict
    recorded: Cycles | None
    measured: Cycles | None


def compare(recorded: Record, wanted: Collection[Row], measured: Record) -> list[Difference]:
    """`measured` has those of the `wanted` rows that did not fail."""
    differences = []
    for row in sorted({*recorded, *wanted}):
        old, new = recorded.get(row), measured.get(row)
        if new is None:
            verdict = Verdict.FAILED if row in wanted else Verdict.VANISHED
            differences.append(Difference(row, verdict, old, new))
        elif new != old:
            differences.append(Difference(row, _verdict(old, new), old, new))
    return sorted(differences, key=lambda difference: list(Verdict).index(difference.verdict))


def _verdict(old: Cycles | None, new: Cycles) -> Verdict:
    if old is None:
        return Verdict.NEW
    moved = _moved(old.cycles, new.cycles)
    if moved and new.cycles > old.cycles:
        return Verdict.SLOWER
    if _moved(old.baseline_cycles, new.baseline_cycles):
        return Verdict.BASELINE
    return Verdict.FASTER if moved else Verdict.CLOSE


def _moved(old: int, new: int) -> bool:
    return 100 * abs(new - old) > TOLERANCE_PERCENT * old


def as_table(differences: Iterable[Difference]) -> str:
    cells = [["", "recorded", "cycles", "change", "baseline's", "speedup", "row"]]
    for difference in differences:
        old, new = difference.recorded, difference.measured
        counts = [f"{side.cycles:,}" if side else "" for side in (old, new)]
        changes = ["", ""]
        if old and new:
            changes = [
                f"{new.cycles / old.cycles - 1:+.2%}",
                f"{new.baseline_cycles / old.baseline_cycles - 1:+.2%}",
            ]
        speedups = " -> ".join(f"{side.speedup:.2f}" for side in (old, new) if side)
        cells.append([difference.verdict, *counts, *changes, speedups, str(difference.row)])
    return "\n".join(format_columns(cells, "<>>>>><"))
