"""The per-user cache, whose entries appear whole or not at all."""

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path


def cache_dir() -> Path:
    """Where downloads and other things worth keeping between builds live."""
    home = Path(os.environ.get("XDG_CACHE_HOME", ""))
    # The XDG specification says to ignore a relative path.
    return (home if home.is_absolute() else Path.home() / ".cache") / "crypto-ext"


def make_once(entry: Path, make: Callable[[Path], Path]) -> Path:
    """Returns `entry`, first making it if it is missing.

    `make` works in the empty directory that it is given and returns the file or directory
    in there that becomes the entry. Concurrent callers wait for the first.
    """
    if entry.exists():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with entry.with_name(f".{entry.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            scratch = entry.with_name(f".{entry.name}.partial")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                make(scratch).rename(entry)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return entry
