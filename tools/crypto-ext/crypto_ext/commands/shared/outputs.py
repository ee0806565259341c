"""Finds a bad output path before the measuring, not after."""

import argparse
import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from ...errors import Error
from ...support.files import destination, is_stream
from .inputs import input_files, is_code

_STANDARD_STREAMS = {Path("/dev/stdout"): "standard output", Path("/dev/stderr"): "standard error"}


def check_outputs(args: argparse.Namespace, outputs: Sequence[tuple[str, Path]]) -> None:
    """Each output comes with its option. None may be another, or an input of `args`."""
    options: dict[Path, str] = {}
    for option, path in outputs:
        _check_writable(path)
        if is_stream(path):
            continue
        if other := options.get(destination(path)):
            raise Error(f"cannot write {path} for {option}: {other} writes the same file")
        options[destination(path)] = option

    existing = {identity: path for _, path in outputs if (identity := _identity(path))}
    if not existing:
        return
    for source, role in input_files(args):
        if replaced := existing.get(_identity(source)):
            raise Error(f"cannot write {replaced}: it is {role}")
    for path in existing.values():
        if is_stream(path):
            continue
        if is_code(destination(path)):
            raise Error(f"cannot write {path}: it is a source file, a manifest or a library")
        for stream, role in _STANDARD_STREAMS.items():
            if _identity(stream) == _identity(path):
                raise Error(f"cannot write {path}: {role} goes there")


def _identity(path: Path) -> tuple[int, ...]:
    """The same for all the names of a regular file, and empty for anything else."""
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            return path.stat().st_dev, path.stat().st_ino
    return ()


def _check_writable(path: Path) -> None:
    # This names a loop of links, which would otherwise pass for a new file.
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        path.stat()
    if path.is_dir():
        raise Error(f"cannot write {path}: it is a folder")
    folder = (destination(path) if path.is_symlink() else path).parent
    if not is_stream(path) and not folder.is_dir():
        raise Error(f"cannot write {path}: there is no folder {folder}")
    # A file is replaced by another in its folder.
    needed = [path] if is_stream(path) else [folder, *[path] * path.exists()]
    if not all(os.access(place, os.W_OK) for place in needed):
        raise Error(f"cannot write {path}: permission denied")
