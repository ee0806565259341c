"""Checks that the two linked programs of a comparison have the ISAs that its title names.

Flags cannot show a target attribute, inline assembly or a library that was built elsewhere.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import Error
from ..isa import Isa, is_xcrypt
from ..running.elf import read_executable
from ..target import require_fair
from ..toolchain import BIN, built, call
from .plan import Comparison
from .store import compiler_stamp, digest, load_entry, save_entry, store_dir

# The major opcodes that RISC-V leaves to vendors, of which XCrypt has the first two.
_CUSTOM_OPCODES = (0x0B, 0x2B)
_LABEL = re.compile(r"^\w+ <(.*)>:$", re.MULTILINE)


@dataclass(frozen=True)
class Contents:
    # From the ELF attributes.
    isa: Isa
    # The standard extensions that some functions add to it.
    added: frozenset[str]
    # The first instruction of each kind that is outside that ISA, and where it is.
    custom: str | None
    standard: str | None


def read_contents(program: Path) -> Contents:
    entry = store_dir() / "contents" / f"{digest(compiler_stamp(), program.read_bytes())}.json"
    if (found := load_entry(entry)) is None:
        save_entry(entry, found := _outside_the_isa(program))
    executable = read_executable(program)
    if not executable.required:
        raise Error("the program does not state its ISA; its link must keep .riscv.attributes")
    added = frozenset(itertools.filterfalse(is_xcrypt, executable.optional - executable.required))
    isa = Isa(executable.xlen, executable.required)
    return Contents(isa, added, found.get("custom"), found.get("standard"))


def _outside_the_isa(program: Path) -> dict[str, str]:
    """The disassembler takes its ISA from the attributes, and knows no other instruction."""
    listing = call([built(BIN / "llvm-objdump"), "-d", program], "cannot disassemble the program")
    found: dict[str, str] = {}
    for unknown in re.finditer("<unknown>", listing):
        start = listing.rfind("\n", 0, unknown.start())
        word = listing[start : unknown.start()].split()[1]
        kind = "custom" if int(word, 16) & 0x7F in _CUSTOM_OPCODES else "standard"
        if kind not in found:
            found[kind] = f"0x{word} in {_LABEL.findall(listing, 0, start + 1)[-1]}"
    return found


def require_as_titled(
    comparison: Comparison, before: Contents, after: Contents, flags: Sequence[str]
) -> None:
    """`flags` are those of the extended build."""
    plain, target = comparison.baseline.target, comparison.extended.target
    if before.custom:
        raise Error(
            f"the baseline has a cx instruction ({before.custom}); "
            "put such code under #ifdef __riscv_xcryptrot, or the macro of its own extension"
        )
    require_fair(plain, before.isa, target, after.isa, flags)
    if after.custom:
        raise Error(
            f"the build for {comparison.extended.ext} has a cx instruction "
            f"of another extension ({after.custom})"
        )
    # A function's own target attribute is fair if both builds have it.
    for name, side, other in (("baseline", before, after), ("extended build", after, before)):
        own = ", ".join(sorted(side.added - other.added - other.isa.extensions))
        if own or (side.standard and not (other.standard or other.added)):
            raise Error(
                f"only the {name} has code outside the base ISA ({own or side.standard}); "
                "list its extension under 'requires' or 'extensions' in the suite"
            )
