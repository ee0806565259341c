"""Checks that the two linked programs of a comparison have the ISAs that its title names.

Flags cannot show a target attribute, inline assembly or a library that was built elsewhere.
"""

import itertools
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..cores.cores import Core
from ..errors import Error
from ..isa import Isa, is_xcrypt
from ..running.elf import read_executable
from ..target import require_fair
from ..toolchain import BIN, built, call
from .plan import Comparison
from .sampler import executed_addresses
from .session import Script
from .store import compiler_stamp, digest, load_entry, save_entry, store_dir

# The major opcodes that RISC-V leaves to vendors, of which XCrypt has the first two.
_CUSTOM_OPCODES = (0x0B, 0x2B)
_LABEL_OR_UNKNOWN = re.compile(
    r"^\w+ <(.*)>:$|^ *(\w+): (?:(\w+)[^\t\n]*\t<unknown>|[^\t\n]*\t\.word\t0x(\w+))", re.MULTILINE
)


class Unknown(NamedTuple):
    """A word among the code that is no instruction of the program's ISA."""

    address: int
    word: int
    function: str
    # False for what was assembled as data: a table, or an instruction written with .word.
    is_instruction: bool

    def __str__(self) -> str:
        return f"{self.word:#010x} in {self.function}"


@dataclass(frozen=True)
class Contents:
    # From the ELF attributes.
    isa: Isa
    # The standard extensions that some functions add to it.
    added: frozenset[str]
    unknowns: tuple[Unknown, ...]

    def first_instruction(self, custom: bool) -> Unknown | None:
        instructions = (each for each in self.unknowns if each.is_instruction)
        return next((i for i in instructions if (i.word & 0x7F in _CUSTOM_OPCODES) == custom), None)


def read_contents(program: Path) -> Contents:
    entry = store_dir() / "unknowns" / f"{digest(compiler_stamp(), program.read_bytes())}.json"
    if not (stored := load_entry(entry)):
        save_entry(entry, stored := {"unknowns": _find_unknowns(program)})
    executable = read_executable(program)
    if not executable.required:
        raise Error("the program does not state its ISA; its link must keep .riscv.attributes")
    added = frozenset(itertools.filterfalse(is_xcrypt, executable.optional - executable.required))
    unknowns = tuple(itertools.starmap(Unknown, stored["unknowns"]))
    return Contents(Isa(executable.xlen, executable.required), added, unknowns)


def _find_unknowns(program: Path) -> list[Unknown]:
    """The disassembler takes its ISA from the attributes."""
    # It writes a line at a time, which through a pipe would take as long as the disassembly.
    with tempfile.TemporaryFile("w+", errors="replace") as file:
        command: list[str | Path] = [built(BIN / "llvm-objdump"), "-d", program]
        call(command, "cannot disassemble the program", stdout=file)
        file.seek(0)
        listing = file.read()
    found, function = [], ""
    for label, at, code, data in _LABEL_OR_UNKNOWN.findall(listing):
        function = label or function
        if at:
            found.append(Unknown(int(at, 16), int(code or data, 16), function, bool(code)))
    return found


def with_executed_data(contents: Contents, program: Path, script: Script, core: Core) -> Contents:
    """What looks like data is an instruction too if the session executes it."""
    if all(each.is_instruction for each in contents.unknowns):
        return contents
    executed = executed_addresses(program, script, core)
    unknowns = (
        each._replace(is_instruction=each.is_instruction or each.address in executed)
        for each in contents.unknowns
    )
    return replace(contents, unknowns=tuple(unknowns))


def require_as_titled(
    comparison: Comparison, before: Contents, after: Contents, flags: Sequence[str]
) -> None:
    """`flags` are those of the extended build."""
    plain, target = comparison.baseline.target, comparison.extended.target
    if found := before.first_instruction(custom=True):
        raise Error(
            f"the baseline has a cx instruction ({found}); "
            "put such code under #ifdef __riscv_xcryptrot, or the macro of its own extension"
        )
    require_fair(plain, before.isa, target, after.isa, flags)
    if found := after.first_instruction(custom=True):
        raise Error(
            f"the build for {comparison.extended.ext} has a cx instruction "
            f"of another extension ({found})"
        )
    # A function's own target attribute is fair if both builds have it.
    for name, side, other in (("baseline", before, after), ("extended build", after, before)):
        own = ", ".join(sorted(side.added - other.added - other.isa.extensions))
        found = side.first_instruction(custom=False)
        if own or (found and not (other.first_instruction(custom=False) or other.added)):
            raise Error(
                f"only the {name} has code outside the base ISA ({own or found}); "
                "list its extension under 'requires' or 'extensions' in the suite"
            )
