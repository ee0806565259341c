"""Builds the QEMU command line that runs a RISC-V program with the cx instructions."""

import os
from collections.abc import Sequence
from pathlib import Path

from .elf import read_executable
from .errors import Error
from .toolchain import LIB, LIBEXEC, built

EXEC_PLUGIN = LIB / "libxcrypt-exec.so"
_STANDARD_EXTENSIONS = ("v", "zba", "zbb", "zbs", "zbkb", "zbkc", "zkn")


def program_xlen(program: Path) -> int:
    return read_executable(program).xlen


def plugin_option(text: str | Path) -> str:
    """Quotes `text` for use inside a ``-plugin`` value, where commas separate options."""
    return str(text).replace(",", ",,")


def qemu_command(program: Path, args: Sequence[str], plugins: Sequence[str] = ()) -> list[str]:
    """The command that runs `program`; `plugins` are ``-plugin`` values that observe it."""
    executable = read_executable(program)
    if not os.access(program, os.X_OK):
        raise Error(f"{program}: not executable; run 'chmod +x' on it")
    cpu = ",".join([f"rv{executable.xlen}", *(f"{name}=true" for name in _STANDARD_EXTENSIONS)])
    command = [str(built(LIBEXEC / f"qemu-riscv{executable.xlen}")), "-cpu", cpu]
    if executable.interpreter:
        command += ["-L", _sysroot(program, executable.xlen, executable.interpreter)]
    # QEMU calls plugins in reverse order, and none after one that steps over an instruction.
    for plugin in [f"file={plugin_option(built(EXEC_PLUGIN))}", *plugins]:
        command += ["-plugin", plugin]
    return [*command, "--", str(program), *args]


def _sysroot(program: Path, xlen: int, interpreter: str) -> str:
    sysroot = os.environ.get("QEMU_LD_PREFIX", f"/usr/riscv{xlen}-linux-gnu")
    if not (Path(sysroot + interpreter).exists() or Path(interpreter).exists()):
        raise Error(
            f"{program}: its dynamic loader {interpreter} is not under {sysroot}; "
            "set QEMU_LD_PREFIX to its sysroot, or link with -static"
        )
    return sysroot
