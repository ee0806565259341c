"""Checks, names and writes files."""

import os
import shutil
import signal
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import Error

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
_INTERRUPTIONS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def require_file(path: Path, advice: str = "") -> None:
    if not path.is_file():
        problem = "not a regular file" if path.exists() else "no such file"
        raise Error(f"{path}: {problem}{advice and '; '}{advice}")


def read_limited(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Error(f"{path} is longer than {limit} bytes")
    return data


def shorten(path: Path) -> str:
    """Relative to the working directory, if it is in there."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@contextmanager
def file_of(data: bytes) -> Iterator[IO[bytes]]:
    """A temporary file that is ready to be a program's standard input."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file


@contextmanager
def naming(name: str | Path) -> Iterator[None]:
    """Makes an OSError name this file. That of a failed write names none."""
    try:
        yield
    except OSError as error:
        error.filename = str(name)
        raise


def is_stream(path: Path) -> bool:
    """A device, a pipe or whatever /dev/stdout leads to, which must not be replaced."""
    return path.parent in _DEVICE_FOLDERS or (path.exists() and not path.is_file())


def destination(path: Path) -> Path:
    """The file that is replaced by writing to `path`, whose links stay."""
    # Unlike this, Path.resolve raises RuntimeError on a loop of links.
    return Path(os.path.realpath(path))


def write_whole(path: Path, data: bytes) -> None:
    """The file appears whole or not at all."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Replaces no file until all of them are on the disk. Each keeps its owner and mode."""
    partials = {
        path: destination(path).with_name(f".{uuid.uuid4().hex}.partial")
        for path in files
        if not is_stream(path)
    }
    with ExitStack() as cleanup:
        for path, partial in partials.items():
            with naming(path), partial.open("xb") as file:
                cleanup.callback(partial.unlink, missing_ok=True)
                _copy_permissions(path, partial)
                file.write(files[path])
        for path in [path for path in files if path not in partials]:
            with naming(path), path.open("ab") as stream:
                stream.write(files[path])
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTIONS)
        cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        for path, partial in partials.items():
            with naming(path):
                partial.replace(destination(path))


def _copy_permissions(old: Path, new: Path) -> None:
    with suppress(FileNotFoundError):
        status = old.stat()
        # Only root can give a file away, but a member of its group can keep that.
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, *owner)
        # This takes an access control list along. A file system with no modes may refuse.
        with suppress(PermissionError):
            shutil.copystat(old, new)
