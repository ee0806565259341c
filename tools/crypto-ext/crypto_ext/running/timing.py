"""Times a program by piping QEMU's instruction trace into the trace timer."""

import functools
import hashlib
import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from ..cores.cores import TIMER, Core, load
from ..cores.keys import OPTIONAL_PARTS
from ..errors import Error
from ..support.processes import process, take_input
from ..target import XLENS
from ..toolchain import LIBEXEC, built, call
from .elf import read_executable
from .emulator import EXEC_PLUGIN
from .isolation import isolate
from .tracing import PLUGIN, entry_offsets, reader_outputs, traced_command

Stream = int | IO[bytes] | None


class OnlyWarmupError(Error):
    """The function was called, but never after the calls that warm up."""


@dataclass(frozen=True)
class Timing:
    instructions: int
    cycles: int
    # Counts such as l1d_misses, for the parts that the core has.
    events: dict[str, int] = field(default_factory=dict, hash=False)
    # On request: executions and cycles by run-time address.
    addresses: dict[int, tuple[int, int]] = field(default_factory=dict, hash=False)

    def as_record(self) -> dict[str, object]:
        return {"instructions": self.instructions, "cycles": self.cycles, **self.events}


@dataclass(frozen=True)
class TimedRun:
    # By the cores' names.
    timings: dict[str, Timing]
    # How many outermost calls of the function were counted; 0 for a whole program.
    calls: int
    returncode: int
    stdout: bytes | None
    # What the analyser printed, if there was one.
    analysis: bytes = b""


def fingerprint() -> str:
    """Covers all that an isolated timing depends on, but the program, its input and the core."""
    digest = hashlib.sha256()
    for file in instruments():
        status = built(file).stat()
        digest.update(_content_digest(file, status.st_ino, status.st_ctime_ns))
    return digest.hexdigest()


def instruments() -> list[Path]:
    # The decoder, the cores' models and the pipeline are in whichever libLLVM the timer loads.
    listing = os.environ | {"LD_TRACE_LOADED_OBJECTS": "1"}
    libraries = call([built(TIMER)], "the timer failed", env=listing)
    return [
        TIMER,
        *map(Path, re.findall(r"libLLVM\S* => (.+) \(0x", libraries)),
        *(LIBEXEC / f"qemu-riscv{xlen}" for xlen in XLENS),
        EXEC_PLUGIN,
        PLUGIN,
        *sorted(Path(__file__).parent.glob("*.py")),
    ]


@functools.cache
def _content_digest(file: Path, *_version: int) -> bytes:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()


def check_word_size(program: Path, cores: Iterable[Core]) -> None:
    xlen = read_executable(program).xlen
    for core in cores:
        if core.xlen not in (None, xlen):
            raise Error(
                f"{program} is an RV{xlen} program, but {core.name} is a {core.xlen}-bit core"
            )


def time_program(
    program: Path,
    args: Sequence[str],
    cores: Sequence[str | Core],
    function: str | None = None,
    *,
    warmup_calls: int = 0,
    by_address: bool = False,
    isolated: bool = False,
    analyser: Sequence[str] = (),
    stdin: Stream = None,
    stdout: Stream = None,
) -> TimedRun:
    """Runs `program` once and times it, or just its calls of `function`, on each core.

    The first `warmup_calls` calls only warm the caches and predictors. `stdin` and `stdout` are the
    program's, as in `subprocess`; `subprocess.PIPE` captures its output. `analyser` is a command
    that also reads the trace, which then has details. An `isolated` timing does not depend on the
    environment or on the program's path, so it can be stored.
    """
    machines = list(dict.fromkeys(map(load, cores)))
    if len({core.name for core in machines}) != len(machines):
        raise Error("two different cores have the same name")
    if warmup_calls and function is None:
        raise Error("warm-up calls need a function to time")
    check_word_size(program, machines)
    timer_command = [str(built(TIMER)), f"--warmup-calls={warmup_calls}"]
    timer_command += ["--by-address"] * by_address
    for index, core in enumerate(machines):
        spec = {"name": str(index), "base": core.base, "parameters": core.numbers}
        timer_command.append(f"--core={json.dumps(spec)}")
    entries = entry_offsets(program, [] if function is None else [function])

    with ExitStack() as stack:
        captured = None
        if stdout == subprocess.PIPE:
            stdout = captured = stack.enter_context(tempfile.TemporaryFile())
        readers = {}
        # Only the children may hold the pipes, or none would see another go.
        with ExitStack() as own_ends:
            write_ends = []
            for name, command in {"timer": timer_command, "analyser": analyser}.items():
                if command:
                    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
                    readers[name] = stack.enter_context(process(command, **pipes))
                    write_ends.append(own_ends.enter_context(take_input(readers[name])).fileno())
            command = traced_command(program, args, entries, *write_ends, details=bool(analyser))
            place: dict[str, Any] = {}
            if isolated:
                pin_pages = any(core.section(*OPTIONAL_PARTS) for core in machines)
                command, place = stack.enter_context(isolate(program, command, pin_pages))
            guest = stack.enter_context(
                process(command, stdin=stdin, stdout=stdout, pass_fds=write_ends, **place)
            )
        outputs = reader_outputs(readers, f"cannot time {program}")
        result = json.loads(outputs["timer"])
        if guest.wait() < 0:
            raise Error(f"{program} was killed: {signal.strsignal(-guest.returncode)}")
        output = None
        if captured:
            captured.seek(0)
            output = captured.read()

    calls = 0 if function is None else result["calls"] - warmup_calls
    if function is not None and result["calls"] == 0:
        ending = f"exited with status {guest.returncode} and " if guest.returncode else ""
        raise Error(f"{program} {ending}never called '{function}'; it may have been inlined")
    if function is not None and calls <= 0:
        raise OnlyWarmupError(
            f"{program} made no call of '{function}' after {warmup_calls} to warm up"
        )
    timings = {core.name: _timing(result, str(index)) for index, core in enumerate(machines)}
    return TimedRun(timings, calls, guest.returncode, output, outputs.get("analyser", b""))


def _timing(result: dict[str, Any], core: str) -> Timing:
    costs = sorted(result["addresses"][core]) if "addresses" in result else []
    addresses = {pc: (executions, cycles) for pc, executions, cycles in costs}
    return Timing(result["instructions"], result["cycles"][core], result["events"][core], addresses)
