"""Unpacks Debian's binary and source packages, as dpkg-deb and dpkg-source would."""

from __future__ import annotations

import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from ..errors import Error
from ..toolchain import call, host_program

_AR_MAGIC_BYTES, _AR_HEADER_BYTES, _AR_SIZE = 8, 60, slice(48, 58)


def _extract(archive: Path, folder: Path, stream: BinaryIO | None = None) -> None:
    def is_inside(path: Path) -> bool:
        return path.resolve().is_relative_to(folder.resolve())

    def checked(members: Iterable[tarfile.TarInfo]) -> Iterator[tarfile.TarInfo]:
        for member in members:
            names = [member.name, member.linkname] if member.islnk() else [member.name]
            if member.isdev() or not all(is_inside(folder / name) for name in names):
                raise Error(f"{archive.name} holds {member.name}, which is no file of its own")
            member.uid, member.gid, member.uname, member.gname = os.getuid(), os.getgid(), "", ""
            member.mode &= 0o777
            yield member

    try:
        with tarfile.open(archive, fileobj=stream) as opened:
            opened.extractall(folder, checked(opened))
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise Error(f"{archive.name} is not a whole tar archive") from error


def extract_top(archive: Path, folder: Path) -> None:
    """Makes `folder` of the archive's one top folder, or else of all that it holds."""
    scratch = folder.with_name(f"{folder.name}.whole")
    _extract(archive, scratch)
    first, *others = scratch.iterdir()
    (first if first.is_dir() and not others else scratch).rename(folder)
    shutil.rmtree(scratch, ignore_errors=True)


def unpack_binary(deb: Path, folder: Path) -> None:
    with deb.open("rb") as stream:
        stream.seek(_AR_MAGIC_BYTES)
        while not (header := stream.read(_AR_HEADER_BYTES)).startswith(b"data.tar"):
            size = int(header[_AR_SIZE])
            stream.seek(size + size % 2, os.SEEK_CUR)
        data = io.BytesIO(stream.read(int(header[_AR_SIZE])))
    _extract(deb, folder, data)


def _apply(patch: Path, folder: Path, *options: str) -> None:
    strict = ["--batch", "--forward", "--silent", "--fuzz=0", "--remove-empty-files", "--strip=1"]
    command = [host_program("patch"), *strict, *options, f"--input={patch}"]
    call(command, f"{patch.name} does not apply", cwd=folder)


def _apply_series(folder: Path) -> None:
    """Like quilt, it keeps each file as it was under .pc."""
    series = folder / "debian/patches/series"
    names = re.findall(r"^[ \t]*([^\s#]+)", series.read_text(), re.M) if series.exists() else []
    for name in names:
        _apply(series.parent / name, folder, "--backup", f"--prefix=.pc/{name}/")
    (folder / ".pc").mkdir(exist_ok=True)
    (folder / ".pc/applied-patches").write_text("".join(f"{name}\n" for name in names))


def unpack_source(files: Sequence[Path], folder: Path) -> None:
    """Debian's patches are applied."""
    additions = re.compile(
        r"\.(?:orig-(?P<component>[\w-]+)\.tar|(?P<form>debian\.tar|diff))\.\w+$"
    )
    parts = {file: additions.search(file.name) for file in files}
    main = [file for file, part in parts.items() if not part]
    if len(main) != 1:
        raise Error("it does not have one main archive")
    extract_top(main[0], folder)
    for file, part in parts.items():
        if part and part["form"] != "diff":
            inside = folder / (part["component"] or "debian")
            shutil.rmtree(inside, ignore_errors=True)
            extract_top(file, inside)
    for file, part in parts.items():
        if part and part["form"] == "diff":
            file.with_suffix("").write_bytes(gzip.decompress(file.read_bytes()))
            _apply(file.with_suffix(""), folder)
        elif part and part["form"]:
            _apply_series(folder)
