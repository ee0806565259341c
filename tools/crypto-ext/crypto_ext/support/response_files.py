"""Opens the response files (``@FILE``) among a compiler's arguments."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import Error
from .files import read_limited

_DEEPEST = 8
_MAX_BYTES = 1 << 24


def expand_response_files(
    words: Iterable[str], directory: Path = Path(), depth: int = 0
) -> Iterator[str]:
    """As in clang, every file's name is relative to the compiler's working `directory`."""
    for word in words:
        if word.startswith("@"):
            path = directory / word[1:]
            if depth == _DEEPEST:
                raise Error(f"{path}: response files are nested more than {depth} deep")
            yield from expand_response_files(_read(path), directory, depth + 1)
        else:
            yield word


def _read(path: Path) -> list[str]:
    if not path.is_file():
        raise Error(f"{path}: no such response file")
    text = read_limited(path, _MAX_BYTES).decode("utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise Error(f"{path}: not a text file in UTF-8; it has zero bytes")
    try:
        return shlex.split(text)
    except ValueError as error:
        raise Error(f"{path}: {error}") from None
