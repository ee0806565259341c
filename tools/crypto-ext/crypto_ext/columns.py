"""Lays out plain-text tables."""

from collections.abc import Sequence


def format_columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """One line per row; `align` holds ``<`` or ``>`` for each column."""
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
