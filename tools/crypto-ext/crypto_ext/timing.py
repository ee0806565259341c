"""Times a program by piping QEMU's instruction trace into the trace timer."""

import functools
import hashlib
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import Error
from .toolchain import LIBEXEC, built, call
from .tracing import PLUGIN, entry_offsets, process, reader_output, traced_command

_TIMER = LIBEXEC / "xcrypt-time"

Stream = int | IO[bytes] | None


@dataclass(frozen=True)
class Timing:
    instructions: int
    cycles: int


@dataclass(frozen=True)
class TimedRun:
    timings: dict[str, Timing]
    # How many outermost calls of the function were counted; 0 for a whole program.
    calls: int
    returncode: int
    stdout: bytes | None


def cores() -> list[str]:
    """The cores, from narrow to wide. RV32 and RV64 programs use the same names."""
    return _ask_timer("--list-cores").split()


def check_cores(names: Sequence[str]) -> None:
    for name in names:
        if name not in cores():
            raise Error(f"unknown core '{name}'; the cores are {', '.join(cores())}")


def fingerprint() -> str:
    """Changes when the tracer, the timer or a core does, but not with the rest of LLVM."""
    digest = hashlib.sha256(_ask_timer("--dump-models").encode())
    for tool in (PLUGIN, _TIMER):
        digest.update(built(tool).read_bytes())
    return digest.hexdigest()


def time_program(
    program: Path,
    args: Sequence[str],
    cores: Sequence[str],
    function: str | None = None,
    *,
    warmup_calls: int = 0,
    stdin: Stream = None,
    stdout: Stream = None,
) -> TimedRun:
    """Runs `program` once and times it, or just its calls of `function`, on each core.

    The first `warmup_calls` calls only warm the S-box caches. `stdin` and `stdout` are the
    program's, as in `subprocess`; `subprocess.PIPE` captures its output.
    """
    check_cores(cores)
    if warmup_calls and function is None:
        raise Error("warm-up calls need a function to time")
    timer_command = [str(built(_TIMER)), f"--warmup-calls={warmup_calls}"]
    timer_command += [f"--mcpu={core}" for core in dict.fromkeys(cores)]
    entries = entry_offsets(program, [] if function is None else [function])

    with ExitStack() as stack:
        captured = None
        if stdout == subprocess.PIPE:
            stdout = captured = stack.enter_context(tempfile.TemporaryFile())
        read_end, write_end = os.pipe()
        # Only the two children may hold the pipe, or neither would see the other go.
        with os.fdopen(read_end, "rb") as reader, os.fdopen(write_end, "wb"):
            command = traced_command(program, args, entries, write_end)
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            timer = stack.enter_context(process(timer_command, stdin=reader, **pipes))
            guest = stack.enter_context(
                process(command, stdin=stdin, stdout=stdout, pass_fds=[write_end])
            )
        result = json.loads(reader_output(timer, "timer", f"cannot time {program}"))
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
        raise Error(f"{program} made no call of '{function}' after {warmup_calls} to warm up")
    timings = {core: Timing(result["instructions"], result["cycles"][core]) for core in cores}
    return TimedRun(timings, calls, guest.returncode, output)


@functools.cache
def _ask_timer(option: str) -> str:
    return call([built(_TIMER), option], "the timer failed")
