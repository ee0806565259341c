"""Lays out tables as plain text and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

from .words import printable, printable_lines


def format_columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """One line per row; `align` holds ``<`` or ``>`` for each column."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def format_csv(records: Sequence[Mapping[str, object]]) -> str:
    """A column for every field that any of the records has."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for r in records for key in r)))
    writer.writeheader()
    writer.writerows({key: _inert(cell) for key, cell in r.items()} for r in records)
    return text.getvalue()


def _inert(cell: object) -> object:
    """Keeps a spreadsheet from taking a name for a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable_lines(cell)
    return f"'{text}" if text.startswith(tuple("=+-@ \t\r\n")) else text
