"""Builds the QEMU command line that runs a RISC-V program with the cx instructions."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import Error
from ..toolchain import LIB, LIBEXEC, built
from .elf import read_executable

EXEC_PLUGIN = LIB / "libxcrypt-exec.so"
_STANDARD_EXTENSIONS = ("v", "zba", "zbb", "zbs", "zbkb", "zbkc", "zkn")


def plugin_option(text: str | Path) -> str:
    """Quotes `text` for use inside a ``-plugin`` value, where commas separate options."""
    return str(text).replace(",", ",,")


def qemu_command(
    program: Path, args: Sequence[str], plugins: Sequence[str] = (), gdb_socket: Path | None = None
) -> list[str]:
    """The command that runs `program`; `plugins` are ``-plugin`` values that observe it.

    With `gdb_socket`, the program waits there for a debugger.
    """
    executable = read_executable(program)
    if not os.access(program, os.X_OK):
        raise Error(f"{program}: not executable; run 'chmod +x' on it")
    cpu = ",".join([f"rv{executable.xlen}", *(f"{name}=true" for name in _STANDARD_EXTENSIONS)])
    command = [str(built(LIBEXEC / f"qemu-riscv{executable.xlen}")), "-cpu", cpu]
    if executable.interpreter:
        _require_loader(program, sysroot(executable.xlen), executable.interpreter)
        command += ["-L", sysroot(executable.xlen)]
    if gdb_socket:
        command += ["-g", str(gdb_socket)]
    # QEMU calls plugins in reverse order, and none after one that steps over an instruction.
    for plugin in [f"file={plugin_option(built(EXEC_PLUGIN))}", *plugins]:
        command += ["-plugin", plugin]
    return [*command, "--", str(program), *args]


def sysroot(xlen: int) -> str:
    """Where a dynamic program's libraries are."""
    return os.environ.get("QEMU_LD_PREFIX", f"/usr/riscv{xlen}-linux-gnu")


def _require_loader(program: Path, root: str, interpreter: str) -> None:
    if not (Path(root + interpreter).exists() or Path(interpreter).exists()):
        raise Error(
            f"{program}: its dynamic loader {interpreter} is not under {root}; "
            "set QEMU_LD_PREFIX to its sysroot, or link with -static"
        )
