"""Measures the comparisons of a plan."""

import functools
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..cores.cores import Core
from ..errors import Error
from ..support.files import write_whole
from ..support.parallel import run_all
from .algorithms import Kind
from .builder import build_programs
from .plan import Build, Comparison
from .sampler import Sample, Sampler
from .session import Script, make_script
from .store import digest


@dataclass(frozen=True)
class Row:
    """The fields, in order, of the JSON and CSV output."""

    suite: str
    kernel: str
    mcpu: str
    xlen: int
    baseline: str
    ext: str
    bytes: int
    baseline_instructions: int
    instructions: int
    baseline_cycles: int
    cycles: int
    baseline_mcpu: str
    direction: str
    # Each count is a field of its own in the output.
    baseline_events: dict[str, int] = field(default_factory=dict, hash=False)
    events: dict[str, int] = field(default_factory=dict, hash=False)

    @property
    def speedup(self) -> float:
        return self.baseline_cycles / self.cycles

    def as_record(self) -> dict[str, object]:
        record = asdict(self)
        del record["baseline_events"], record["events"]
        baseline = {f"baseline_{name}": count for name, count in self.baseline_events.items()}
        return record | baseline | self.events


@dataclass(frozen=True)
class Results:
    rows: list[Row]
    # Each reason, with the programs whose rows it cost.
    failures: dict[str, list[str]]

    def all_rows(self) -> list[Row]:
        """A row for each comparison, or else the first failure as an Error."""
        for reason, names in self.failures.items():
            raise Error(f"{names[0]}: {reason}")
        return self.rows


def measure(
    comparisons: Sequence[Comparison], cflags: Sequence[str], workers: int, keep: Path | None
) -> Results:
    """`keep` gets a copy of every program, with the input that it was run on."""
    script_for = functools.cache(make_script)
    scripts = {c: script_for(c.algorithm, c.size, c.decrypt) for c in comparisons}
    runs = [(build, scripts[c]) for c in comparisons for build in (c.baseline, c.extended)]
    with tempfile.TemporaryDirectory(prefix="crypto-ext-") as scratch:
        programs = build_programs((build for build, _ in runs), cflags, Path(scratch), workers)
        if keep:
            _keep(scripts, programs, keep)
        samples = _sample(runs, programs, workers)

    rows = []
    failures: dict[str, list[str]] = defaultdict(list)
    for comparison, script in scripts.items():
        baseline = samples[comparison.baseline, script]
        extended = samples[comparison.extended, script]
        if isinstance(baseline, Error):
            failures[str(baseline)].append(comparison.baseline.name)
        elif isinstance(extended, Error):
            failures[str(extended)].append(comparison.extended.name)
        elif extended.output != baseline.output:
            reason = "wrong output: the session differs from the baseline's"
            failures[reason].append(comparison.extended.name)
        else:
            rows.append(_row(comparison, baseline, extended))
    return Results(rows, {reason: list(dict.fromkeys(names)) for reason, names in failures.items()})


def _sample(
    runs: Sequence[tuple[Build, Script]], programs: dict[Build, Path | Error], workers: int
) -> dict[tuple[Build, Script], Sample | Error]:
    """Builds whose programs came out identical share one trace."""
    samples: dict[tuple[Build, Script], Sample | Error] = {}
    first_copy: dict[str, Path] = {}
    sharers: dict[tuple[Path, Script], list[Build]] = defaultdict(list)
    for build, script in dict.fromkeys(runs):
        if isinstance(program := programs[build], Error):
            samples[build, script] = program
        else:
            program = first_copy.setdefault(digest(program.read_bytes()), program)
            sharers[program, script].append(build)

    sampler = Sampler()

    def trace(job: tuple[Path, Script]) -> dict[Core, Sample]:
        return sampler.sample(*job, list(dict.fromkeys(build.core for build in sharers[job])))

    for job, result in run_all("Timing", trace, sharers, workers).items():
        for build in sharers[job]:
            sample = result if isinstance(result, Error) else result[build.core]
            samples[build, job[1]] = sample
    return samples


def _keep(
    scripts: dict[Comparison, Script], programs: dict[Build, Path | Error], directory: Path
) -> None:
    for build, program in programs.items():
        if isinstance(program, Path):
            write_whole(directory / build.name, program.read_bytes())
            shutil.copymode(program, directory / build.name)
    for comparison, script in scripts.items():
        name = f"{comparison.extended.kernel}.{_direction(comparison)}.{comparison.size}.input"
        write_whole(directory / name, script.steps)


def _direction(comparison: Comparison) -> str:
    if comparison.algorithm.kind is Kind.OPERATION:
        return "operation"
    return "decrypt" if comparison.decrypt else "encrypt"


def _row(comparison: Comparison, baseline: Sample, extended: Sample) -> Row:
    build = comparison.extended
    return Row(
        suite=build.suite.name,
        kernel=build.kernel,
        mcpu=build.core.name,
        xlen=build.target.word_size,
        baseline=build.target.baseline,
        ext=build.ext,
        bytes=comparison.size,
        baseline_instructions=baseline.instructions,
        instructions=extended.instructions,
        baseline_cycles=baseline.cycles,
        cycles=extended.cycles,
        baseline_mcpu=comparison.baseline.core.name,
        direction=_direction(comparison),
        baseline_events=baseline.events,
        events=extended.events,
    )
