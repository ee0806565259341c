"""What a kernel name stands for: its sizes and its known answers."""

import functools
from dataclasses import dataclass
from enum import StrEnum

from ..support.manifest import Table, read_manifest
from ..toolchain import ROOT

HARNESS = ROOT / "suites" / "harness"
# The size of the harness's buffers.
MAX_BYTES = 1 << 20
_MAX_PARAMETER_BYTES = 1024

BURKE_CIPHERS = ("aes128", "3des", "blowfish", "idea", "mars", "rc4", "rc6", "twofish")


class Kind(StrEnum):
    BLOCK = "block"
    STREAM = "stream"
    HASH = "hash"
    # One call on a key and an input of fixed sizes, such as a signature.
    OPERATION = "operation"


_ANSWER_KEYS = {
    Kind.BLOCK: ("key", "input", "output"),
    Kind.STREAM: ("key", "iv", "output"),
    Kind.HASH: ("input", "output"),
    Kind.OPERATION: ("key", "input", "output"),
}


@dataclass(frozen=True)
class Answer:
    key: bytes
    iv: bytes
    input: bytes
    output: bytes


@dataclass(frozen=True)
class Algorithm:
    kind: Kind
    key_size: int
    iv_size: int
    # The driver is only ever given a multiple of this many bytes.
    block_size: int
    answers: tuple[Answer, ...]

    def output_size(self, input_size: int) -> int:
        return len(self.answers[0].output) if self.kind is Kind.HASH else input_size

    def whole_blocks(self, size: int) -> int:
        return size + -size % self.block_size

    def session_size(self, wanted: int) -> int:
        if self.kind is Kind.OPERATION:
            return len(self.answers[0].input)
        return self.whole_blocks(wanted)


@functools.cache
def standard_algorithms() -> dict[str, Algorithm]:
    return read_algorithms(read_manifest(HARNESS / "algorithms.toml"))


def read_algorithms(manifest: Table) -> dict[str, Algorithm]:
    return {name: _algorithm(table) for name, table in manifest.named_tables("algorithms").items()}


def _algorithm(table: Table) -> Algorithm:
    try:
        kind = Kind(table.get("kind", str))
    except ValueError:
        raise table.error("kind", f"must be one of {', '.join(Kind)}") from None
    match kind:
        case Kind.BLOCK:
            table.allow("kind", "key_size", "block_size", "answers")
            key_size = _size(table, "key_size", 1)
            block_size = iv_size = _size(table, "block_size", 1)
        case Kind.STREAM:
            table.allow("kind", "key_size", "iv_size", "block_size", "answers")
            key_size = _size(table, "key_size", 1)
            iv_size = _size(table, "iv_size", 0, default=0)
            block_size = _size(table, "block_size", 1, default=1)
        case Kind.HASH | Kind.OPERATION:
            table.allow("kind", "answers")
            key_size, iv_size, block_size = 0, 0, 1
    answers = tuple(_answer(item, kind, iv_size, block_size) for item in table.tables("answers"))
    if not answers:
        raise table.error("answers", "needs at least one known answer")
    return Algorithm(kind, key_size, iv_size, block_size, answers)


def _size(table: Table, key: str, least: int, default: int | None = None) -> int:
    size = table.get(key, int, default)
    if not least <= size <= _MAX_PARAMETER_BYTES:
        raise table.error(key, f"must be from {least} to {_MAX_PARAMETER_BYTES} bytes")
    return size


def _answer(table: Table, kind: Kind, iv_size: int, block_size: int) -> Answer:
    table.allow(*_ANSWER_KEYS[kind])
    output = _hex(table, "output")
    if not output or len(output) % block_size:
        raise table.error("output", f"must be one or more blocks of {block_size} bytes")
    match kind:
        case Kind.BLOCK:
            return Answer(_hex(table, "key"), b"", _hex(table, "input", len(output)), output)
        case Kind.STREAM:
            iv = _hex(table, "iv", iv_size) if iv_size or "iv" in table.values else b""
            return Answer(_hex(table, "key"), iv, b"", output)
        case Kind.HASH:
            return Answer(b"", b"", _hex(table, "input"), output)
        case Kind.OPERATION:
            return Answer(_hex(table, "key"), b"", _hex(table, "input"), output)


def _hex(table: Table, key: str, size: int | None = None) -> bytes:
    try:
        value = bytes.fromhex(table.get(key, str))
    except ValueError:
        raise table.error(key, "must be pairs of hexadecimal digits") from None
    if size is not None and len(value) != size:
        raise table.error(key, f"must have {size} bytes, not {len(value)}")
    if len(value) > _MAX_PARAMETER_BYTES:
        raise table.error(key, f"must have at most {_MAX_PARAMETER_BYTES} bytes")
    return value
