"""Reads papers.toml, the figures that the papers state."""

import functools
from dataclasses import dataclass
from pathlib import Path

from ..support.manifest import Table, read_manifest

# Past this relative difference from a paper, the report owes a cause.
TOLERANCE = 0.15

_RELATIONS = "≈≤≥"


@dataclass(frozen=True)
class Figure:
    value: float
    # One of ≈, ≤ and ≥ where the paper's text is no more exact than that.
    relation: str
    source: str

    def differs(self, ours: float) -> bool:
        excess = ours - self.value
        beyond = {"≤": excess, "≥": -excess}.get(self.relation, abs(excess))
        return beyond > TOLERANCE * abs(self.value)


def citations() -> dict[str, str]:
    """The full reference of each paper, under the name that sources use."""
    papers = _data().named_tables("papers").values()
    return {paper.get("name", str): paper.get("citation", str) for paper in papers}


def published(name: str) -> dict[str, dict[str, Figure]]:
    """The figures under [figures.NAME], by row and then by column."""
    entry = _data().table("figures").table(name)
    paper = _data().table("papers").table(entry.get("paper", str))
    source = f"{paper.get('name', str)}, {entry.get('where', str)}"
    columns = entry.array("columns", str)
    return {
        row: {
            column: _figure(value, source)
            for column, value in (
                zip(columns, values, strict=True) if isinstance(values, list) else values.items()
            )
        }
        for row, values in entry.get("rows", dict).items()
    }


def _figure(value: float | str, source: str) -> Figure:
    if isinstance(value, str) and value[0] in _RELATIONS:
        return Figure(float(value[1:]), value[0], source)
    return Figure(float(value), "", source)


@functools.cache
def _data() -> Table:
    return read_manifest(Path(__file__).with_name("papers.toml"))
