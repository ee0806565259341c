"""Reads the names of extensions from the parts of an ELF file that list them."""

import re
import struct
from collections.abc import Iterator

_TAG_FILE, _TAG_RISCV_ARCH = 1, 5
_NOTE = struct.Struct("<III")
_NOTE_OWNER, _NT_EXTENSIONS = b"XCrypt\0", 1


def required_extensions(attributes: bytes) -> set[str]:
    """Those of Tag_RISCV_arch. Raises ValueError if the section is malformed."""
    if attributes[:1] != b"A":
        raise ValueError("unknown format")
    found: set[str] = set()
    for _, subsection in _records(attributes[1:], tag_size=0):
        vendor, _, rest = subsection.partition(b"\0")
        if vendor == b"riscv":
            for tag, body in _records(rest, tag_size=1):
                if tag == _TAG_FILE:
                    found |= _split(_find_arch(body))
    return found


def optional_extensions(notes: bytes) -> set[str]:
    """Those that only some functions enable, which the assembler lists in a note."""
    found: set[str] = set()
    at = 0
    while at + _NOTE.size <= len(notes):
        owner_size, size, kind = _NOTE.unpack_from(notes, at)
        owner = at + _NOTE.size
        text = owner + owner_size + -owner_size % 4
        if (notes[owner : owner + owner_size], kind) == (_NOTE_OWNER, _NT_EXTENSIONS):
            found |= _split(notes[text : text + size].rstrip(b"\0"))
        at = text + size + -size % 4
    return found


def _records(data: bytes, tag_size: int) -> Iterator[tuple[int, bytes]]:
    """Each has a tag, a length that counts the whole record, and a body."""
    at = 0
    while at < len(data):
        body = at + tag_size + 4
        end = at + int.from_bytes(data[at + tag_size : body], "little")
        if not body <= end <= len(data):
            raise ValueError("a length is wrong")
        yield int.from_bytes(data[at : at + tag_size], "little"), data[body:end]
        at = end


def _find_arch(attributes: bytes) -> bytes:
    """A tag is a ULEB128 number. An odd one has a string for its value, an even one a number."""
    number, string = re.compile(rb"[\x80-\xff]*[\0-\x7f]"), re.compile(rb"[^\0]*\0")
    at = 0
    while at < len(attributes):
        tag = number.match(attributes, at)
        value = tag and (string if tag[0][0] % 2 else number).match(attributes, tag.end())
        if not tag or not value:
            raise ValueError("an attribute is cut short")
        if tag[0][0] == _TAG_RISCV_ARCH:
            return value[0][:-1]
        at = value.end()
    return b""


def _split(arch: bytes) -> set[str]:
    """rv64i2p1_mc_zba1p0 has i, m, c and zba."""
    if not re.fullmatch(rb"[a-z0-9_]*", arch):
        raise ValueError("an extension's name is malformed")
    text = re.sub(r"^rv(32|64)|(?<!\d)\d+p\d+", "", arch.decode())
    return set(re.findall(r"[sxz][a-z0-9]+|[a-z]", text))
