"""Checks, names and writes files."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import Error


def require_file(path: Path, advice: str = "") -> None:
    if not path.is_file():
        problem = "not a regular file" if path.exists() else "no such file"
        raise Error(f"{path}: {problem}{advice and '; '}{advice}")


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


def write_whole(path: Path, data: bytes) -> None:
    """The file appears whole or not at all."""
    if path.parent in (Path("/dev"), Path("/dev/fd")) or (path.exists() and not path.is_file()):
        # A device, a pipe or whatever /dev/stdout leads to must not be replaced.
        with path.open("ab") as stream:
            stream.write(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
