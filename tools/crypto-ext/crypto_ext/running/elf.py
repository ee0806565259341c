"""Checks that a file is a whole RISC-V program, and reads what the emulator must know of it."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error
from ..support.files import require_file

_MAGIC = b"\x7fELF"
_ET_EXEC, _ET_DYN = 2, 3
_PT_LOAD, _PT_INTERP = 1, 3
_EM_RISCV = 243
_OTHER_MACHINES = {3: "x86", 40: "Arm", 62: "x86-64", 183: "AArch64"}
_XLEN_OF_CLASS = {1: 32, 2: 64}
# e_type, e_machine, e_entry, e_phoff, e_shoff, e_phentsize, e_phnum, e_shentsize, e_shnum
_HEADER = {32: struct.Struct("<16xHH4xIII6xHHHH"), 64: struct.Struct("<16xHH4xQQQ6xHHHH")}
# p_type, p_offset, p_vaddr, p_filesz
_SEGMENT = {32: struct.Struct("<III4xI12x"), 64: struct.Struct("<I4xQQ8xQ16x")}


@dataclass(frozen=True)
class Executable:
    xlen: int
    # The dynamic loader; None for a static program.
    interpreter: str | None


def read_executable(path: Path) -> Executable:
    require_file(path)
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
        fields = header.unpack(read(0, header.size))
        kind, machine, entry, table, sections, stride, count, section_size, section_count = fields
        if machine != _EM_RISCV:
            name = _OTHER_MACHINES.get(machine, f"ELF machine {machine}")
            raise Error(f"{path}: built for {name}, not RISC-V")
        if kind not in (_ET_EXEC, _ET_DYN) or entry == 0:
            raise Error(f"{path}: an object file or library, not a linked program")

        require(sections + section_size * section_count)
        if stride != segment.size:
            raise Error(f"{path}: damaged: its program headers have the wrong size")

        interpreter, has_entry = None, False
        for role, offset, address, size in segment.iter_unpack(read(table, stride * count)):
            if role == _PT_LOAD and size:
                require(offset + size)
                has_entry |= address <= entry < address + size
            elif role == _PT_INTERP:
                interpreter = os.fsdecode(read(offset, size).partition(b"\0")[0])
    if not has_entry:
        raise Error(f"{path}: damaged: no segment holds its entry point")
    return Executable(xlen, interpreter)
