"""Lays remarks out for a terminal: by source line, or summed up for a project."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..source import demangle
from ..support.columns import format_columns
from ..support.files import shorten
from ..support.words import printable
from .project import Project
from .remarks import LABELS, Location, Remark, tally

_LONGEST_SOURCE_LINE = 160
_MOST_REASONS = 10


def format_remarks(remarks: Sequence[Remark]) -> str:
    names = demangle(list(dict.fromkeys(remark.function for remark in remarks)))
    return "\n".join([*_by_line(remarks, names), *_by_function(remarks, names)])


def _by_line(remarks: Sequence[Remark], names: dict[str, str]) -> Iterator[str]:
    places: dict[Location, Counter[tuple[str, str]]] = defaultdict(Counter)
    # What happened to a line comes before what else was considered.
    for remark in sorted(remarks, key=lambda remark: remark.kind != "Passed"):
        place = remark.location or Location(names[remark.function], 0)
        places[place][remark.label, remark.message] += 1
    for place in sorted(places, key=lambda place: (place.line == 0, place)):
        if place.line:
            yield f"{place.file}:{place.line}: {_source_line(place)}".rstrip()
        else:
            yield f"{place.file}, at no one line:"
        for (label, message), count in places[place].items():
            yield f"    {label}: {message}" + (f" ({count} times)" if count > 1 else "")
        yield ""


def _by_function(remarks: Sequence[Remark], names: dict[str, str]) -> list[str]:
    functions = defaultdict(list)
    for remark in remarks:
        functions[remark.function].append(remark)
    rows = [["function", *LABELS.values()]]
    for function, own in functions.items():
        rows.append([names[function], *(_tally(own, kind) for kind in LABELS)])
    return format_columns(rows, "<<<")


def _source_line(place: Location) -> str:
    lines = _lines_of(place.file)
    if place.line > len(lines):
        return ""
    text = lines[place.line - 1].decode("utf-8-sig", errors="replace")
    text = printable(text.strip(), " ")
    return text if len(text) <= _LONGEST_SOURCE_LINE else text[:_LONGEST_SOURCE_LINE] + "..."


@functools.cache
def _lines_of(file: str) -> list[bytes]:
    # A #line directive may name a file that is not there.
    return Path(file).read_bytes().splitlines() if Path(file).is_file() else []


def format_summary(project: Project) -> str:
    found = [unit for unit in project.units if unit.remarks]
    lines = []
    if found:
        rows = [["file", *LABELS.values(), "what was selected"]]
        for name, remarks in [
            *((shorten(unit.file), unit.remarks) for unit in found),
            ("total", project.remarks),
        ]:
            kinds = Counter(remark.kind for remark in remarks)
            totals = [str(kinds[kind]) for kind in LABELS]
            rows.append([name, *totals, _tally(remarks, "Passed")])
        lines += [*format_columns(rows, "<>><"), "", *_reasons(project.remarks)]
    failed = sum(unit.error is not None for unit in project.units)
    counts = {
        "with cipher idioms": len(found),
        "without": len(project.units) - len(found) - failed,
        "failed to compile": failed,
        "not C or C++": len(project.skipped),
    }
    lines.append("Files: " + ", ".join(f"{n} {what}" for what, n in counts.items() if n) + ".")
    if found:
        lines.append("Name a file after the database to see it line by line.")
    return "\n".join(lines)


def _reasons(remarks: Sequence[Remark]) -> Iterator[str]:
    missed = [remark for remark in remarks if remark.kind == "Missed"]
    if not missed:
        return
    places = {(r.idiom, r.reason): r.location for r in reversed(missed) if r.location}
    yield "The commonest reasons for a miss:"
    for key, count in Counter((r.idiom, r.reason) for r in missed).most_common(_MOST_REASONS):
        place = places.get(key)
        example = f" (first at {shorten(Path(place.file))}:{place.line})" if place else ""
        yield f"{count:7}  {key[0]}: {key[1]}{example}"
    yield ""


def _tally(remarks: Sequence[Remark], kind: str) -> str:
    return ", ".join(f"{idiom} ({count})" for idiom, count in tally(remarks, kind).items()) or "-"
