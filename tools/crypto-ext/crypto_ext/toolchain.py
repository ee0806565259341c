"""Where the built toolchain is, and how to call a program of it."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from .errors import Error

# A checkout, or an installed copy: that has the same layout, but with build/ merged into the top.
ROOT = Path(__file__).resolve().parents[3]
_INSTALLED = not (ROOT / "CMakeLists.txt").exists()
BIN, LIB, LIBEXEC = (
    (ROOT if _INSTALLED else ROOT / "build") / name for name in ("bin", "lib", "libexec")
)

# The files that clang takes for C++.
CXX_SUFFIXES = (".cc", ".cpp", ".cxx", ".c++", ".C")


def built(path: Path) -> Path:
    """Returns `path`, a product of the build, if it is there."""
    if not path.exists():
        remedy = "install crypto-ext again" if _INSTALLED else f"build it with {ROOT / 'run'} build"
        raise Error(f"{path} is missing; {remedy}")
    return path


def versions() -> str:
    """A line each for this project, and for the LLVM and the QEMU in it."""
    return built(LIB / "versions.txt").read_text().rstrip()


def call(
    command: Sequence[str | Path],
    failure: str,
    *,
    stdin: str = "",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdout: IO[str] | None = None,
) -> str:
    """Returns what `command` prints, unless that goes to `stdout`.

    If it fails, raises `failure` with its diagnostics.
    """
    try:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd,
            env=env,
            stdout=stdout or subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Error(f"{failure}: cannot run {command[0]}: {error.strerror}") from None
    printed = done.stdout or ""
    if done.returncode != 0:
        diagnostics = (done.stderr or printed).strip() or f"exit status {done.returncode}"
        raise Error(f"{failure}:\n{diagnostics}")
    return printed
