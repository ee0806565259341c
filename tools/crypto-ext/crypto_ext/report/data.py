"""Writes the report's values as JSON and CSV. docs/report.md describes the fields."""

import json
from collections.abc import Sequence

from ..support.columns import format_csv
from .model import Cell, Section
from .papers import citations

VERSION = 1


def as_json(sections: Sequence[Section]) -> str:
    described = [
        {
            "name": section.name,
            "title": section.title,
            "failure": section.failure,
            "tables": [
                {"name": table.name, "title": table.title, "cells": [*map(_fields, table.cells())]}
                for table in section.tables
            ],
        }
        for section in sections
    ]
    return json.dumps({"version": VERSION, "papers": citations(), "sections": described}) + "\n"


def as_csv(sections: Sequence[Section]) -> str:
    return format_csv(
        [
            {"version": VERSION, "section": section.name, "table": table.name, **_fields(cell)}
            for section in sections
            for table in section.tables
            for cell in table.cells()
        ]
    )


def _fields(cell: Cell) -> dict[str, object]:
    paper, cause = cell.paper, cell.cause
    return {
        "row": cell.row,
        "column": cell.column,
        "value": cell.value,
        "unit": cell.unit.name,
        "paper": paper and paper.value,
        "relation": paper and (paper.relation or "exact"),
        "source": paper and paper.source,
        "origin": cause and cause.origin,
        "cause": cause and cause.text,
    }
