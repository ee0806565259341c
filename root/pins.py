"""Pins the version and the hash that Debian's archive now has for each package that is fetched.

It runs on the host if there is no private root yet, so it keeps to Python 3.9.
"""

from __future__ import annotations

import argparse
import dataclasses
import functools
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from crypto_ext.errors import Error
from crypto_ext.support import debian
from crypto_ext.support.mirror import RELEASE, Package, describe, read_index, read_lock

_HERE = Path(__file__).resolve().parent
_PACKAGES = _HERE / "packages.txt"
_LLVM_VERSION = _HERE.parent / "llvm-project-patch/llvm-version.txt"
_HEADING = "# Written by ./run pins: kind, suite, name, version, SHA-256, path in the archive.\n"

Index = dict[str, dict[str, str]]


@functools.cache
def _index(suite: str, form: str = "amd64") -> Index:
    if not (gpgv := shutil.which("gpgv")):
        raise Error("gpgv is missing; it checks Debian's signature on the lists of packages")
    listed = read_index(suite, form, debian.keyring(), gpgv)
    return {each["Package"]: each for each in listed if "Extra-Source-Only" not in each}


def _relations(fields: dict[str, str], *keys: str) -> list[list[str]]:
    """The alternatives of each. One suite's packages suit each other, so versions are left out."""
    text = ",".join(fields[key] for key in keys if key in fields)
    return [re.findall(r"(?:^|\|)\s*([^\s:(|]+)", each) for each in text.split(",") if each]


def with_dependencies(index: Index, wanted: list[str], unwanted: Iterable[str] = ()) -> list[str]:
    """Of alternatives, the first is taken, and only if nothing else brings in one of them."""
    providers = {
        name: package
        for package, fields in reversed(index.items())
        for (name,) in _relations(fields, "Provides")
    }
    chosen, present = [], set(unwanted)
    needs = [[name] for name in wanted]
    while needs:
        need = min(needs, key=lambda each: (len(each) > 1 or each[0] not in index))
        needs.remove(need)
        if present.intersection(need):
            continue
        names = [name if name in index else providers.get(name) for name in need]
        if not (name := next(filter(None, names), None)):
            raise Error(f"Debian has no package {need[0]}")
        chosen.append(name)
        present.update([name], *_relations(index[name], "Provides"))
        needs += _relations(index[name], "Pre-Depends", "Depends")
    return sorted(chosen)


def _for_llvm(name: str) -> str:
    """Puts in LLVM's major version, for $LLVM and in the name of its source."""
    major = _LLVM_VERSION.read_text().partition(".")[0]
    return re.sub(r"\$LLVM|(?<=^llvm-toolchain-)\d+$", major, name)


def _current(kind: str, suite: str, name: str) -> Package:
    """The name of a binary package may end in a colon and an architecture."""
    name = _for_llvm(name)
    plain, _, architecture = name.partition(":")
    index = _index(suite, "source" if kind == "source" else architecture or "amd64")
    if plain not in index:
        raise Error(f"the mirror has no package {name} in {suite}")
    return dataclasses.replace(describe(suite, index[plain]), name=name)


def _root_packages() -> list[Package]:
    names = [_for_llvm(name) for name in re.findall(r"^[^#\s]+", _PACKAGES.read_text(), re.M)]
    # Debian 12 has a current LLVM only in its security archive, for the browsers' sake.
    suites = {name: suite for suite in (f"{RELEASE}-security", RELEASE) for name in _index(suite)}
    index = {name: _index(suite)[name] for name, suite in suites.items()}
    wanted = [name for name, fields in index.items() if fields.get("Essential") == "yes"]
    wanted += [name for name in names if not name.startswith("-")]
    unwanted = [name[1:] for name in names if name.startswith("-")]
    chosen = with_dependencies(index, wanted, unwanted)
    return [describe(suites[name], index[name]) for name in chosen]


def _refreshed(lock: Path) -> str:
    lines = [_HEADING]
    for kind, old in read_lock(lock).items():
        new = _root_packages() if kind == "root" else [_current(kind, p.suite, p.name) for p in old]
        for package in new:
            if package not in old:
                print(f"{package.name} {package.version}")
            start = f"{kind} {package.suite} {package.name} {package.version}"
            lines += [f"{start} {file.sha256} {file.path}\n" for file in package.files]
    return "".join(lines)


def main() -> None:
    argparse.ArgumentParser(prog="./run pins", description=__doc__.partition("\n")[0]).parse_args()
    try:
        texts = {lock: _refreshed(lock) for lock in (_HERE / "packages.lock", debian.LOCK)}
        for lock, text in texts.items():
            lock.write_text(text)
    except (Error, OSError) as error:
        sys.exit(f"run: error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
