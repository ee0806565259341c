"""Collects the remarks for every file of a project, and sums them up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error
from ..support.columns import format_columns
from ..support.parallel import processors, run_all
from .compile_database import Entry, flags_for
from .remarks import LABELS, Remark, collect_remarks, format_tally

_MOST_REASONS = 10


@dataclass(frozen=True)
class Unit:
    """One file, compiled with one set of flags."""

    file: Path
    remarks: Sequence[Remark] = ()
    error: str | None = None


@dataclass(frozen=True)
class Project:
    units: list[Unit]
    # The files that are not C or C++.
    skipped: list[Path]

    @property
    def remarks(self) -> list[Remark]:
        return [remark for unit in self.units for remark in unit.remarks]


def compile_project(entries: Iterable[Entry], extra_flags: Sequence[str]) -> Project:
    jobs, unreadable, skipped = [], [], []
    for entry in entries:
        try:
            flags = flags_for(entry)
        except Error as error:
            unreadable.append(Unit(entry.file, error=f"cannot compile {entry.file}: {error}"))
            continue
        if flags is None:
            skipped.append(entry.file)
        else:
            jobs.append((entry.file, (*flags, *extra_flags), entry.directory))
    results = run_all("Compiling", lambda job: collect_remarks(*job), jobs, processors())
    units = [
        Unit(file, error=str(result)) if isinstance(result, Error) else Unit(file, result)
        for (file, _, _), result in sorted(results.items(), key=lambda item: item[0])
    ]
    return Project(units + unreadable, skipped)


def shorten(file: Path) -> str:
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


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
            rows.append([name, *totals, format_tally(remarks, "Passed")])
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
