"""Where bench keeps what it has generated, compiled and measured, and under which keys."""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..support.cache import cache_dir
from ..support.files import write_whole
from ..toolchain import BIN, LIB, built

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


def compiler_stamp() -> str:
    """Most of the compiler and of its tools is in shared libraries."""
    files = [built(BIN / "clang"), *BIN.glob("*.cfg")]
    return stamp(*sorted([*files, *LIB.glob("libLLVM*.so*"), *LIB.glob("libclang-cpp.so*")]))


def load_entry(entry: Path) -> dict[str, Any] | None:
    """None if it is missing or damaged."""
    with contextlib.suppress(OSError, ValueError):
        if isinstance(value := json.loads(entry.read_bytes()), dict):
            return value
    return None


def save_entry(entry: Path, value: Mapping[str, object]) -> None:
    """A full disk costs the entry, but not the result."""
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_whole(entry, json.dumps(value).encode())
