"""Collects the remarks for every file of a project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import Error
from ..support.parallel import run_all
from .compile_database import Entry, flags_for
from .remarks import Remark, Setting, collect_remarks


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
    # The processors and extensions of its commands that could not be kept.
    left_out: list[str] = field(default_factory=list)

    @property
    def remarks(self) -> list[Remark]:
        return [remark for unit in self.units for remark in unit.remarks]


def compile_project(
    entries: Iterable[Entry],
    extra_flags: Sequence[str],
    workers: int,
    setting: Setting | None = None,
) -> Project:
    jobs, unreadable, skipped = [], [], []
    left_out: set[str] = set()
    for entry in entries:
        try:
            flags = flags_for(entry, left_out.add)
        except Error as error:
            unreadable.append(Unit(entry.file, error=f"cannot compile {entry.file}: {error}"))
            continue
        if flags is None:
            skipped.append(entry.file)
        else:
            jobs.append((entry.file, (*flags, *extra_flags), entry.directory))
    results = run_all("Compiling", lambda job: collect_remarks(*job, setting), jobs, workers)
    units = [
        Unit(file, error=str(result)) if isinstance(result, Error) else Unit(file, result)
        for (file, _, _), result in sorted(results.items(), key=lambda item: item[0])
    ]
    return Project(units + unreadable, skipped, sorted(left_out))
