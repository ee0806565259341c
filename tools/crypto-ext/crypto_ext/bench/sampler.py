"""Runs one program through its script, checks it and times it, unless that was done before."""

import json
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..cores.cores import Core
from ..errors import Error
from ..running import timing
from ..running.emulator import qemu_command
from ..support.files import file_of, write_whole
from .session import TIMED_FUNCTION, WARMUP_CALLS, Script
from .store import digest, store_dir

_SECONDS_UNTIL_HUNG = 120


@dataclass(frozen=True)
class Sample:
    instructions: int
    cycles: int
    # A digest of everything that the program wrote.
    output: str
    events: dict[str, int] = field(default_factory=dict, hash=False)


class Sampler:
    def __init__(self) -> None:
        self._instruments = timing.fingerprint()

    def sample(self, program: Path, script: Script, cores: Sequence[Core]) -> dict[Core, Sample]:
        """One trace serves all the cores that have no stored sample."""
        key = digest(self._instruments, program.read_bytes(), script.steps, repr(script.answers))
        entries = {core: store_dir() / "samples" / f"{key}.{_key(core)}.json" for core in cores}
        samples = {core: sample for core, path in entries.items() if (sample := _load(path))}
        if missing := [core for core in cores if core not in samples]:
            for core, sample in _measure(program, script, missing).items():
                entries[core].parent.mkdir(parents=True, exist_ok=True)
                write_whole(entries[core], json.dumps(asdict(sample)).encode())
                samples[core] = sample
        return samples


def _key(core: Core) -> str:
    return digest(core.base, json.dumps(core.numbers))


def _load(entry: Path) -> Sample | None:
    try:
        return Sample(**json.loads(entry.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _measure(program: Path, script: Script, cores: Sequence[Core]) -> dict[Core, Sample]:
    # Untraced first: it takes a moment, and a program that crashes or hangs says so plainly.
    output = script.check(_run(program, script))
    with file_of(script.steps) as steps:
        run = timing.time_program(
            program,
            [],
            cores,
            TIMED_FUNCTION,
            warmup_calls=WARMUP_CALLS,
            stdin=steps,
            stdout=subprocess.PIPE,
        )
    if run.returncode != 0 or script.check(run.stdout or b"") != output:
        raise Error("wrong output: it differs from one run to the next")
    timings = {core: run.timings[core.name] for core in cores}
    return {core: Sample(t.instructions, t.cycles, output, t.events) for core, t in timings.items()}


def _run(program: Path, script: Script) -> bytes:
    try:
        done = subprocess.run(
            qemu_command(program, []),
            input=script.steps,
            capture_output=True,
            timeout=_SECONDS_UNTIL_HUNG,
            cwd=program.parent,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Error(f"the program did not finish in {_SECONDS_UNTIL_HUNG} seconds") from None
    if (status := done.returncode) != 0:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise Error(f"the program failed ({cause})\n{done.stderr.decode(errors='replace')}".strip())
    return done.stdout
