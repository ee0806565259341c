"""Fetches Debian source packages into the cache, leaving the system's apt state alone.

The build uses it as ``python3 -m crypto_ext.support.debian PACKAGE``, which prints the directory.
"""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error
from ..needs import require
from .cache import cache_dir, make_once

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@dataclass(frozen=True)
class SourcePackage:
    """A source package, by default from this machine's own Debian release."""

    name: str
    # Tried first. Debian drops superseded versions, so another is taken unless `exact`.
    version: str | None = None
    exact: bool = False
    suite: str | None = None


def fetch(package: SourcePackage) -> Path:
    """Returns the unpacked source, with Debian's patches applied. Treat it as read-only."""
    # Make, Meson and search paths all give a colon a meaning of its own.
    label = (package.version or package.suite or "current").replace(":", "_")
    entry = cache_dir() / "sources" / f"{package.name}_{label}"
    return make_once(entry, lambda scratch: _download(package, scratch))


def _download(package: SourcePackage, scratch: Path) -> Path:
    print(f"Fetching the Debian source package {package.name}", file=sys.stderr, flush=True)
    apt = _private_apt(scratch / "apt", package.suite)
    require("dpkg-dev")
    _run(["apt-get", *apt, "update", "--error-on=any"], scratch)
    failures = []
    for version in _versions(package, apt, scratch):
        try:
            _run(["apt-get", *apt, "source", "--only-source", f"{package.name}={version}"], scratch)
        except Error as error:
            failures.append(str(error))
            continue
        if package.version not in (None, version):
            print(
                f"{package.name} {package.version} is not available; using {version}",
                file=sys.stderr,
            )
        return next(path.parent for path in scratch.glob("*/debian"))
    reason = failures[0] if failures else "the mirror does not list it"
    wanted = f"{package.name} {package.version}" if package.version else package.name
    raise Error(f"cannot fetch the Debian source package {wanted}: {reason}")


def _versions(package: SourcePackage, apt: list[str], scratch: Path) -> list[str]:
    """The versions on offer that would do, best first."""
    rows = _run(["apt-cache", *apt, "madison", package.name], scratch).splitlines()
    listed = dict.fromkeys(row.split("|")[1].strip() for row in rows if row.endswith("Sources"))
    wanted = [version for version in listed if version == package.version]
    return wanted if package.exact else list(dict.fromkeys([*wanted, *listed]))


def _private_apt(directory: Path, suite: str | None) -> list[str]:
    """Writes a ``deb-src`` list for the machine's mirrors; returns apt's options to use it."""
    (directory / "lists" / "partial").mkdir(parents=True)
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) $(LABEL)"]
    targets = _run([*query, "Origin: Debian"], directory)
    rows = [row.split(maxsplit=2) for row in targets.splitlines()]
    if suite:
        entries = [(uri, suite) for uri, _, label in rows if label == "Debian"][:1]
    else:
        entries = sorted({(uri, release) for uri, release, _ in rows})
    if not entries:
        raise Error("apt knows no Debian mirror; check its sources and run 'apt-get update'")
    (directory / "debian.list").write_text(
        "".join(f"deb-src [signed-by={KEYRING}] {uri} {name} main\n" for uri, name in entries)
    )
    return [
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={directory}",
        f"-oDir::State::Lists={directory / 'lists'}",
        "-oDir::Cache::pkgcache=",
        "-oDir::Cache::srcpkgcache=",
        "-oAcquire::Retries=3",
    ]


def _run(command: list[str], directory: Path) -> str:
    try:
        done = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise Error(f"{command[0]} is missing; source packages need a Debian system") from None
    if done.returncode != 0:
        raise Error(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description="Fetch a Debian source package.")
    parser.add_argument("name")
    parser.add_argument("--version", help="this version and no other")
    parser.add_argument("--suite")
    args = parser.parse_args()
    try:
        print(fetch(SourcePackage(args.name, args.version, bool(args.version), args.suite)))
    except (Error, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
