"""Reads Debian's archive: files by their hashes, and the signed indices that list those.

``./run pins`` uses this before there is a private root, so it keeps to Python 3.9.
"""

from __future__ import annotations

import email
import hashlib
import http.client
import lzma
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error

# The release that the build and the suites take their packages from.
RELEASE = "bookworm"
_SECONDS_OF_SILENCE, _ATTEMPTS = 60, 3


class NotOfferedError(Error):
    """Every mirror has answered that it lacks a file."""


@dataclass(frozen=True)
class File:
    # From the top of an archive.
    path: str
    sha256: str


@dataclass(frozen=True)
class Package:
    suite: str
    name: str
    version: str
    files: tuple[File, ...]


def archives() -> list[str]:
    script = Path(__file__).with_name("mirrors.sh")
    done = subprocess.run(["/bin/sh", script], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Error(done.stderr.strip())
    return done.stdout.split()


def _get(address: str, output: Path) -> bool:
    """False if the server has no such file."""
    for _ in range(_ATTEMPTS):
        try:
            response = urllib.request.urlopen(address, timeout=_SECONDS_OF_SILENCE)
        except urllib.error.HTTPError as error:
            if error.code in (http.HTTPStatus.NOT_FOUND, http.HTTPStatus.GONE):
                return False
            failure: object = error
        except (OSError, ValueError, http.client.HTTPException) as error:
            failure = getattr(error, "reason", error)
        else:
            with response, output.open("wb") as stream:
                try:
                    shutil.copyfileobj(response, stream)
                    return True
                except (OSError, http.client.HTTPException) as error:
                    failure = error
    raise Error(f"{address}: {failure}")


def _has_hash(path: Path, sha256: str) -> bool:
    return hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def download(file: File, folder: Path, addresses: list[str] | None = None) -> Path:
    """Takes the file from the first archive that has it whole."""
    output, failures = folder / Path(file.path).name, []
    for archive in addresses or archives():
        address = f"{archive}/{file.path}"
        try:
            if _get(address, output):
                if _has_hash(output, file.sha256):
                    return output
                failures.append(f"{address} does not have the SHA-256 {file.sha256}")
        except Error as error:
            failures.append(str(error))
    if failures:
        raise Error(failures[0])
    raise NotOfferedError(f"the mirror no longer has {file.path}")


def _signed_text(signed: Path, keyring: Path, gpgv: str | Path) -> str | None:
    """A release has several signatures, and a keyring need not know all."""
    text = signed.with_suffix(".text")
    command = [gpgv, "--status-fd=1", f"--keyring={keyring}", f"--output={text}", signed]
    status = subprocess.run(command, capture_output=True, check=False).stdout
    return text.read_text() if b"[GNUPG:] GOODSIG " in status else None


def read_index(suite: str, form: str, keyring: Path, gpgv: str | Path) -> list[dict[str, str]]:
    """The fields of each package of `suite`; none if no archive has that.

    `form` is "source" or an architecture.
    """
    name = "main/source/Sources.xz" if form == "source" else f"main/binary-{form}/Packages.xz"
    for archive in archives():
        with tempfile.TemporaryDirectory() as scratch:
            signed = Path(scratch, "InRelease")
            if not _get(f"{archive}/dists/{suite}/InRelease", signed):
                continue
            if not (release := _signed_text(signed, keyring, gpgv)):
                raise Error(f"{archive}/dists/{suite}/InRelease is not signed by Debian")
            rows = map(str.split, email.message_from_string(release)["SHA256"].strip().split("\n"))
            hashes = {path: sha256 for sha256, _, path in rows}
            index = download(File(f"dists/{suite}/{name}", hashes[name]), signed.parent, [archive])
            paragraphs = lzma.decompress(index.read_bytes()).decode().strip().split("\n\n")
            return [dict(email.message_from_string(each)) for each in paragraphs if each]
    return []


def describe(suite: str, fields: dict[str, str]) -> Package:
    if "Filename" in fields:
        files = [File(fields["Filename"], fields["SHA256"])]
    else:
        rows = map(str.split, fields["Checksums-Sha256"].strip().split("\n"))
        files = [
            File(f"{fields['Directory']}/{name}", sha256)
            for sha256, _, name in rows
            if not name.endswith((".dsc", ".asc"))
        ]
    return Package(suite, fields["Package"], fields["Version"], tuple(files))


def read_lock(path: Path) -> dict[str, list[Package]]:
    """The packages of each kind. A line is ``KIND SUITE NAME VERSION SHA256 PATH``."""
    files: dict[tuple[str, ...], list[File]] = {}
    for line in path.read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            *key, sha256, name = line.split()
            files.setdefault(tuple(key), []).append(File(name, sha256))
    packages: dict[str, list[Package]] = {}
    for (kind, suite, name, version), own in files.items():
        packages.setdefault(kind, []).append(Package(suite, name, version, tuple(own)))
    return packages
