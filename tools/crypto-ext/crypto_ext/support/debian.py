"""Fetches Debian's packages into the cache, on any Linux.

debian.lock pins those that the project itself uses. Any other is looked up in the signed index.
The build uses this as ``python3 -m crypto_ext.support.debian PACKAGE``, which prints the directory.
"""

from __future__ import annotations

import argparse
import fnmatch
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import Error, print_note
from ..toolchain import host_program
from .cache import cache_dir, make_once
from .mirror import RELEASE, NotOfferedError, Package, describe, download, read_index, read_lock
from .unpack import unpack_binary, unpack_source

LOCK = Path(__file__).with_name("debian.lock")
_KEYRING = "usr/share/keyrings/debian-archive-keyring.gpg"
_SUITES = (RELEASE, f"{RELEASE}-updates", f"{RELEASE}-security")
_REFRESH = "'./run pins' in a checkout pins what it has now"


@dataclass(frozen=True)
class SourcePackage:
    """A source package of Debian 12."""

    name: str
    version: str
    # Debian drops superseded versions. This pattern says which ones may then stand in.
    fallback: str | None = None


def pinned(kind: str, name: str) -> Package | None:
    return next((each for each in read_lock(LOCK).get(kind, []) if each.name == name), None)


def keyring() -> Path:
    own = Path("/", _KEYRING)
    return own if own.exists() else fetch_binary("debian-archive-keyring") / _KEYRING


def fetch_or_fall_back(package: SourcePackage) -> tuple[Path, SourcePackage]:
    """The unpacked source, with Debian's patches, and the package that it is.

    Treat it as read-only. A stand-in is stored under its own version.
    """
    entry = _source_entry(package.name, package.version)
    if entry.exists():
        return entry, package
    # It saves asking the mirror again for what it has dropped.
    last_choice = entry.with_name(f".{entry.name}.replaced")
    version = last_choice.read_text() if last_choice.exists() else ""
    if not (_may_stand_in(package, version) and _source_entry(package.name, version).exists()):
        version = _fetch_best(package)
    if version != package.version:
        last_choice.write_text(version)
        print_note(f"{package.name} {package.version} is not available; using {version}")
    return _source_entry(package.name, version), replace(package, version=version)


def fetch_binary(name: str) -> Path:
    """Returns the files of a pinned binary package, unpacked but not installed."""
    return _fetch_pinned("binary", name)


def _fetch_pinned(kind: str, name: str) -> Path:
    if not (package := pinned(kind, name)):
        raise Error(f"{LOCK} does not pin {name}")
    try:
        if kind == "source":
            return _fetch_source(package)
        entry = cache_dir() / "packages" / _label(name, package.version)
        return _fetch(package, entry, lambda files, folder: unpack_binary(files[0], folder))
    except Error as error:
        advice = f"; {_REFRESH}" * isinstance(error, NotOfferedError)
        raise Error(f"cannot fetch the Debian package {name}: {error}{advice}") from None


def _may_stand_in(package: SourcePackage, version: str) -> bool:
    return bool(package.fallback and version and fnmatch.fnmatchcase(version, package.fallback))


def _offers(package: SourcePackage) -> Iterator[Package]:
    """The version that it names comes first. The indices are read only if a pin does not serve."""
    pin = pinned("source", package.name)
    if pin and pin.version == package.version:
        yield pin
    keys, gpgv = keyring(), host_program("gpgv")
    listed = [
        describe(suite, fields)
        for suite in _SUITES
        for fields in read_index(suite, "source", keys, gpgv)
        if fields["Package"] == package.name
    ]
    yield from sorted(listed, key=lambda each: each.version != package.version)


def _fetch_best(package: SourcePackage) -> str:
    """Returns the version that is now in the cache."""
    others, reason = [], "the mirror does not list it"
    try:
        for offer in _offers(package):
            if offer.version != package.version and not _may_stand_in(package, offer.version):
                others.append(offer.version)
                continue
            try:
                _fetch_source(offer)
                return offer.version
            except NotOfferedError as error:
                reason = str(error)
        reason += f", only {', '.join(dict.fromkeys(others))}" * bool(others)
    except Error as error:
        reason = str(error)
    wanted = f"{package.name} {package.version}"
    raise Error(f"cannot fetch the Debian source package {wanted}: {reason}")


def _label(name: str, version: str) -> str:
    # Make, Meson and search paths all give a colon a meaning of its own.
    return f"{name}_{version}".replace(":", "_")


def _source_entry(name: str, version: str) -> Path:
    return cache_dir() / "sources" / _label(name, version)


def _fetch_source(package: Package) -> Path:
    return _fetch(package, _source_entry(package.name, package.version), unpack_source)


def _fetch(package: Package, entry: Path, unpack: Callable[[Sequence[Path], Path], None]) -> Path:
    def make(scratch: Path) -> Path:
        print(f"Fetching the Debian package {package.name}", file=sys.stderr, flush=True)
        unpack([download(file, scratch) for file in package.files], scratch / "unpacked")
        return scratch / "unpacked"

    return make_once(entry, make)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fetch a pinned Debian source package.")
    parser.add_argument("name")
    try:
        print(_fetch_pinned("source", parser.parse_args().name))
    except (Error, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
