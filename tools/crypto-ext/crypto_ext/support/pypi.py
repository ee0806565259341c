"""Fetches source distributions from PyPI into the cache, with pip and its configuration."""

import sys
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error
from ..needs import require
from ..toolchain import call
from .cache import cache_dir, make_once


@dataclass(frozen=True)
class SourceDistribution:
    name: str
    version: str
    # Of the archive.
    sha256: str


def fetch_distribution(package: SourceDistribution) -> Path:
    """Returns the unpacked source. Treat it as read-only."""
    entry = cache_dir() / "sources" / f"{package.name}_{package.version}_{package.sha256[:16]}"
    return make_once(entry, lambda scratch: _download(package, scratch))


def _download(package: SourceDistribution, scratch: Path) -> Path:
    require("python3-pip")
    print(f"Fetching the PyPI source package {package.name}", file=sys.stderr, flush=True)
    failure = f"cannot fetch the PyPI source package {package.name} {package.version}"
    requirements, archives, source = (scratch / name for name in ("pin", "archives", "source"))
    requirements.write_text(f"{package.name}=={package.version} --hash=sha256:{package.sha256}\n")
    # pip checks the hash before it asks the package for its metadata. An isolated build would
    # fetch and run more packages for that, at whichever version is the newest.
    options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--no-input"]
    pip = [sys.executable, "-I", "-m", "pip", "download", *options]
    call([*pip, f"--requirement={requirements}", f"--dest={archives}"], failure)
    source.mkdir()
    if not (archive := next(archives.glob("*.tar.*"), None)):
        raise Error(f"{failure}: it is not a tar archive")
    call(["tar", "-xf", archive, "--strip-components=1", "--no-same-owner"], failure, cwd=source)
    return source
