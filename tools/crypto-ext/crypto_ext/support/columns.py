"""Lays out tables as plain text and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence


def format_columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """One line per row; `align` holds ``<`` or ``>`` for each column."""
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
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
