"""Writes the record's figures into the manual.

A table follows a line such as ``<!-- ./run speed: summary -->``. A phrase is found by its words,
whatever its figures and line breaks.
"""

import re
from pathlib import Path

from crypto_ext.bench.algorithms import BURKE_CIPHERS
from crypto_ext.errors import Error
from crypto_ext.report.charts import as_svg
from crypto_ext.report.grids import label, with_mean
from crypto_ext.report.model import SPEEDUP, Chart
from crypto_ext.report.model import Table as ChartTable

from .quotes import quotes
from .record import Record
from .tables import Table, speedups, tables

README, PERFORMANCE, CHART = map(Path, ("README.md", "docs/performance.md", "docs/speedups.svg"))

_MARKED_TABLE = re.compile(r"^(<!-- \./run speed: (.*) -->\n)(?:\|.*\n)*", re.MULTILINE)
_FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+)?\b")


def rewritten(root: Path, record: Record) -> dict[Path, bytes]:
    """What each file of the manual under `root` should hold."""
    try:
        unplaced, phrases = tables(record), quotes(record)
    except KeyError as error:
        raise Error(f"the manual needs a row that the record lacks: {error.args[0]}") from None
    pages = {
        page: _with_tables(page, (root / page).read_text("utf-8"), unplaced)
        for page in (README, PERFORMANCE)
    }
    if unplaced:
        raise Error(f"the manual has no marker for these tables: {', '.join(unplaced)}")
    for phrase in phrases:
        pages[PERFORMANCE] = _with_phrase(pages[PERFORMANCE], phrase)
    return {page: text.encode() for page, text in pages.items()} | {CHART: _chart(record)}


def _with_tables(page: Path, text: str, unplaced: dict[str, Table]) -> str:
    """Takes the tables that it places out of `unplaced`."""

    def replace(match: re.Match[str]) -> str:
        marker, name = match.groups()
        if name not in unplaced:
            raise Error(f"{page}: the table '{name}' is unknown, or stands twice")
        heading, *lines = (f"| {' | '.join(cells)} |\n" for cells in unplaced[name])
        rule = f"|---|{'--:|' * (len(unplaced.pop(name)[0]) - 1)}\n"
        return "".join([marker, heading, rule, *lines])

    return _MARKED_TABLE.sub(replace, text)


def _with_phrase(text: str, phrase: str) -> str:
    words = (_FIGURE.pattern.join(map(re.escape, _FIGURE.split(word))) for word in phrase.split())

    def replace(match: re.Match[str]) -> str:
        figures = iter(_FIGURE.findall(phrase))
        return _FIGURE.sub(lambda _: next(figures), match[0])

    text, count = re.subn(r"\s+".join(words), replace, text)
    if count != 1:
        raise Error(f"{PERFORMANCE} must say once, as test/speed/quotes.py has it: {phrase}")
    return text


def _chart(record: Record) -> bytes:
    series = {
        f"{machine}, {profile}": speedups(record, "kernels", BURKE_CIPHERS, core, ext=ext)
        for core, machine in (("cx-1w", "Single issue"), ("cx-4w", "Four-wide"))
        for ext, profile in (("burke", "Burke's instructions"), ("full", "all instructions"))
    }
    values = {
        name: with_mean(dict(zip(map(label, BURKE_CIPHERS), bars, strict=True)))
        for name, bars in series.items()
    }
    chart = Chart("bars", "speedup from -mcrypto-ext", paired=True)
    return as_svg(ChartTable("speedups", "", values, SPEEDUP), chart)
