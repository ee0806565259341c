"""Where bench keeps what it has generated, compiled and measured, and under which keys."""

import hashlib
from pathlib import Path

from ..support.cache import cache_dir

# Raise it when the layout or the meaning of an entry changes.
_VERSION = 1


def store_dir() -> Path:
    return cache_dir() / f"bench-v{_VERSION}"


def digest(*parts: str | bytes) -> str:
    result = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogateescape") if isinstance(part, str) else part
        result.update(len(data).to_bytes(8, "little"))
        result.update(data)
    return result.hexdigest()[:32]


def stamp(*files: Path) -> str:
    """Changes whenever one of the files does, without reading hundreds of megabytes."""
    return digest(*(f"{file.stat().st_size} {file.stat().st_mtime_ns}" for file in files))
