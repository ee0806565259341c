"""Lays out firmware so that QEMU's loader, which maps whole pages of a file, can load it.

A link script for a chip packs segments with no thought of pages. The last segment in a page then
decides its bytes and its protection, so .rodata would take the right to execute from .text.
"""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..errors import Error
from ..support.cache import cache_dir, make_once
from .elf import Executable, ProgramHeader

_PAGE = 4096


def loadable(program: Path, executable: Executable) -> Path:
    """`program` itself if QEMU can load it, or else a copy that differs only in its layout."""
    groups = [group for group in _sharing_pages(executable.segments) if not _maps_well(group)]
    if not groups:
        return program
    for first, second in (pair for group in groups for pair in pairwise(group)):
        if second.address < first.address + first.size:
            raise Error(
                f"{program}: its segments at {first.address:#x} and {second.address:#x} overlap, "
                "and the emulator has no overlays"
            )
    with program.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return make_once(
        cache_dir() / "firmware" / digest,
        lambda scratch: _copy(program, executable.xlen, groups, scratch / "program"),
    )


def _sharing_pages(segments: Sequence[ProgramHeader]) -> list[list[ProgramHeader]]:
    groups: list[list[ProgramHeader]] = []
    last_page = -1
    for segment in sorted(segments, key=lambda each: each.address):
        if segment.address // _PAGE > last_page:
            groups.append([])
        groups[-1].append(segment)
        last_page = max(last_page, (segment.address + segment.size - 1) // _PAGE)
    return groups


def _maps_well(group: Sequence[ProgramHeader]) -> bool:
    def keeps(first: ProgramHeader, second: ProgramHeader) -> bool:
        same_bytes = first.address - first.offset == second.address - second.offset
        intact = not second.file_size or (same_bytes and first.file_size == first.size)
        return intact and not first.flags & ~second.flags

    aligned = all((each.address - each.offset) % _PAGE == 0 for each in group if each.file_size)
    return aligned and all(keeps(*pair) for pair in pairwise(group))


def _copy(program: Path, xlen: int, groups: Sequence[Sequence[ProgramHeader]], copy: Path) -> Path:
    """Appends an image of each group's pages, and points its segments there."""
    shutil.copyfile(program, copy)
    copy.chmod(0o700)
    end = copy.stat().st_size
    with program.open("rb") as source, copy.open("r+b") as target:
        for group in groups:
            shift = end + -end % _PAGE - group[0].address // _PAGE * _PAGE
            flags = 0
            for segment in group:
                flags |= segment.flags
                moved = replace(segment, offset=segment.address + shift, flags=flags)
                target.seek(segment.position)
                target.write(moved.pack(xlen))
                if segment.file_size:
                    source.seek(segment.offset)
                    target.seek(moved.offset)
                    end = moved.offset + target.write(source.read(segment.file_size))
    return copy
