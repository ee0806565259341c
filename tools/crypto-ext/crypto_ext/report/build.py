"""Runs the chosen studies, and turns their sections into the report's files."""

import sys
from collections.abc import Sequence

from ..errors import Error
from .charts import as_svg
from .data import as_csv, as_json
from .lab import Lab
from .model import Section
from .page import as_html
from .studies import Study

PAGE = "report.html"
# Besides the charts, whose names only the studies know.
FILES = ("report.json", "report.csv", PAGE)


def measure_sections(studies: Sequence[Study], lab: Lab) -> list[Section]:
    """One study's failure does not stop the others."""
    sections = []
    for number, study in enumerate(studies, 1):
        print(f"[{number}/{len(studies)}] {study.title}", file=sys.stderr, flush=True)
        try:
            blocks, failure = study.module.study(lab), None
        except Error as error:
            blocks, failure = [], str(error)
        sections.append(Section(study.name, study.part, study.title, blocks, failure))
    return sections


def render(sections: Sequence[Section], with_charts: bool) -> dict[str, bytes]:
    """The content of each file, by its name. `with_charts` adds every chart as a file too."""
    tables = [table for section in sections for table in section.tables]
    charts = {table.name: as_svg(table, table.chart) for table in tables if table.chart}
    data = {"json": as_json(sections).encode(), "csv": as_csv(sections).encode()}
    return {
        **{f"{name}.svg": chart for name, chart in charts.items() if with_charts},
        **{f"report.{suffix}": content for suffix, content in data.items()},
        PAGE: as_html(sections, charts, data).encode(),
    }
