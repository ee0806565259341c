"""Where the built toolchain is, and how to call a program of it."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import Error

ROOT = Path(__file__).resolve().parents[3]
BIN = ROOT / "build" / "bin"
LIB = ROOT / "build" / "lib"
LIBEXEC = ROOT / "build" / "libexec"


def built(path: Path) -> Path:
    """Returns `path`, a product of the build, if it is there."""
    if not path.exists():
        raise Error(f"{path} is missing; build it with {ROOT / 'run'} build")
    return path


def call(
    command: Sequence[str | Path],
    failure: str,
    *,
    stdin: str = "",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Returns what `command` prints. If it fails, raises `failure` with its diagnostics."""
    try:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd,
            env=env,
            capture_output=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise Error(f"{failure}: cannot run {command[0]}: {error.strerror}") from None
    if done.returncode != 0:
        diagnostics = (done.stderr or done.stdout).strip() or f"exit status {done.returncode}"
        raise Error(f"{failure}:\n{diagnostics}")
    return done.stdout
