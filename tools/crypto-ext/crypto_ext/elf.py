"""Checks that a file is a whole RISC-V program, and reads what the emulator must know of it."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

from .errors import Error

_MAGIC = b"\x7fELF"
_ET_EXEC, _ET_DYN = 2, 3
_PT_LOAD, _PT_INTERP = 1, 3
_EM_RISCV = 243
_OTHER_MACHINES = {3: "x86", 40: "Arm", 62: "x86-64", 183: "AArch64"}
_XLEN_OF_CLASS = {1: 32, 2: 64}
# e_type, e_machine, e_entry, e_phoff, e_phentsize, e_phnum
_HEADER = {32: struct.Struct("<16xHH4xII10xHH"), 64: struct.Struct("<16xHH4xQQ14xHH")}
# p_type, p_offset, p_filesz
_SEGMENT = {32: struct.Struct("<II8xI"), 64: struct.Struct("<I4xQ16xQ")}


@dataclass(frozen=True)
class Executable:
    xlen: int
    # The dynamic loader; None for a static program.
    interpreter: str | None


def read_executable(path: Path) -> Executable:
    if not path.is_file():
        raise Error(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
    with path.open("rb") as file:
        file_size = path.stat().st_size

        def require(end: int) -> None:
            if end > file_size:
                raise Error(f"{path}: truncated: it has {file_size} bytes of at least {end}")

        def read(offset: int, size: int) -> bytes:
            require(offset + size)
            return os.pread(file.fileno(), size, offset)

        if file_size == 0:
            raise Error(f"{path}: the file is empty")
        if file.read(len(_MAGIC)) != _MAGIC:
            raise Error(f"{path}: not an ELF program; compile and link it with clang first")
        elf_class, byte_order = read(len(_MAGIC), 2)
        xlen = _XLEN_OF_CLASS.get(elf_class)
        if xlen is None or byte_order != 1:
            raise Error(f"{path}: not a little-endian RISC-V program")
        header, segment = _HEADER[xlen], _SEGMENT[xlen]
        kind, machine, entry, table, stride, count = header.unpack(read(0, header.size))
        if machine != _EM_RISCV:
            name = _OTHER_MACHINES.get(machine, f"ELF machine {machine}")
            raise Error(f"{path}: built for {name}, not RISC-V")
        if kind not in (_ET_EXEC, _ET_DYN) or entry == 0:
            raise Error(f"{path}: an object file or library, not a linked program")

        interpreter = None
        for index in range(count):
            role, offset, size = segment.unpack(read(table + index * stride, segment.size))
            if role == _PT_LOAD and size:
                require(offset + size)
            elif role == _PT_INTERP:
                interpreter = os.fsdecode(read(offset, size).partition(b"\0")[0])
    return Executable(xlen, interpreter)
