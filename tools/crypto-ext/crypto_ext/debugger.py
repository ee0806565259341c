"""Runs a program under QEMU's GDB stub, on a Unix socket: its TCP port would be open to anyone."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .emulator import program_xlen, qemu_command, sysroot
from .errors import Error
from .needs import GDB

# QEMU silently cuts a longer path, splits one at commas and replaces %d.
_LONGEST_SOCKET_PATH = 106


def debug(program: Path, args: Sequence[str]) -> int:
    """Runs a GDB session; returns the program's exit status if it ended, or else GDB's."""
    command = [GDB, "--quiet", f"--se={program}"]
    command += ["-iex", f"set sysroot {sysroot(program_xlen(program))}"]
    if not shutil.which(GDB):
        raise Error(f"{GDB} is missing; install that package, or use --gdb-socket with another GDB")
    with tempfile.TemporaryDirectory(prefix="crypto-ext-") as scratch:
        socket = Path(scratch, "gdb")
        # They can share a terminal, where they take turns, but not a file of GDB's commands.
        with _waiting(program, args, socket, None if os.isatty(0) else subprocess.DEVNULL) as qemu:
            # Ctrl-C is for those two, and stops the program at GDB's prompt.
            signal.signal(signal.SIGINT, lambda *_: None)
            with _child([*command, "-ex", f"target remote {socket}"]) as gdb:
                status = gdb.wait()
            with suppress(subprocess.TimeoutExpired):
                status = status or qemu.wait(timeout=2)
    return _exit_status(status)


def serve(program: Path, args: Sequence[str], socket: Path) -> int:
    """Runs the program once a debugger has connected to `socket`; returns its exit status."""
    # QEMU would replace whatever is there.
    if os.path.lexists(socket):
        raise Error(f"{socket} exists already")
    with _waiting(program, args, socket, None) as qemu:
        os.write(2, os.fsencode(f"crypto-ext: waiting for GDB: target remote {socket}\n"))
        return _exit_status(qemu.wait())


@contextmanager
def _waiting(
    program: Path, args: Sequence[str], socket: Path, stdin: int | None
) -> Iterator[subprocess.Popen[bytes]]:
    path = socket.absolute()
    if len(bytes(path)) > _LONGEST_SOCKET_PATH or set(",%") & set(str(path)):
        raise Error(f"{path}: a socket's path may have {_LONGEST_SOCKET_PATH} bytes, and no , or %")
    try:
        with _child(qemu_command(program, args, gdb_socket=socket), stdin) as qemu:
            while not socket.is_socket():
                if qemu.poll() is not None:
                    raise Error(f"QEMU could not wait for GDB at {socket}")
                time.sleep(0.02)
            yield qemu
    finally:
        if socket.is_socket():
            socket.unlink()


@contextmanager
def _child(command: Sequence[str], stdin: int | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=stdin) as process:
        try:
            yield process
        finally:
            process.kill()


def _exit_status(returncode: int) -> int:
    return returncode if returncode >= 0 else 128 - returncode
