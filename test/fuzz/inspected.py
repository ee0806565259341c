"""Kinds of program for which the right results are not all: their build is inspected too."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from crypto_ext.explain.remarks import parse_record
from crypto_ext.toolchain import BIN, call

from . import configuration
from .driven import MachineProgram
from .generators import assembly, growth, opt_out, stack
from .program import BuildError, Difference, Findings, disassemble

# Other spills may lengthen a frame. A copy of the smallest table, with its alignment, is more.
_FRAME_SLACK = 768
# Outside the budget: constants of other rewrites, and the gap before each aligned section.
_DATA_SLACK = 3 * 1024


def _build_plain(program: MachineProgram, flags: Sequence[str]) -> Path:
    """The same program with the same instructions available, but no rewrite."""
    plain = program.folder / "plain.elf"
    others = [flag for flag in flags if flag != configuration.CONSTANT_TIME]
    program.build(plain, [*others, "-fno-crypto-idioms"])
    return plain


class AssemblyProgram(MachineProgram):
    """A symbol that is defined twice fails the build."""

    kind = "assembly"
    subject = staticmethod(assembly.subject)
    flags_for = staticmethod(configuration.PRIVATE_TABLES.flags_for)

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        # LLVM may copy inline assembly by itself, which is no fault of the rewrites.
        try:
            _build_plain(self, flags)
        except BuildError as error:
            if "already defined" in str(error) or "redefinition" in str(error):
                findings.missed["not built, since LLVM alone copies a label"] += 1
                return
        super().check(flags, findings)


def _stack_use(output: str) -> dict[str, tuple[int, int]]:
    found = re.findall(r"^(f\d+):.* # (\d+) (\d+)$", output, re.MULTILINE)
    return {name: (int(used), int(held)) for name, used, held in found}


class StackProgram(MachineProgram):
    kind = "stack"
    subject = staticmethod(stack.subject)
    flags_for = staticmethod(configuration.PRIVATE_TABLES.flags_for)

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        output, problem = self.run(program, flags)
        if found := self.compare(output, problem, flags):
            return found
        rewritten = _stack_use(output)
        plain = _stack_use(self.run(_build_plain(self, flags), flags)[0])
        return [
            ((name,), f"a frame has {size} bytes {when}, and {before} without the rewrites")
            for name in (f"f{number}" for number in self.functions)
            for when, size, before in zip(
                ("in a short call", "during a call"), rewritten[name], plain[name], strict=True
            )
            if size > before + _FRAME_SLACK
        ]


def _data_size(program: Path) -> int:
    listing = call(
        [BIN / "llvm-readobj", "--sections", "--elf-output-style=JSON", program],
        f"cannot read {program}",
    )
    sections = (each["Section"] for each in json.loads(listing)[0]["Sections"])
    return sum(
        section["Size"]
        for section in sections
        if re.match(r"\.[st]?(rodata|data|bss)", section["Name"]["Name"])
    )


class GrowthProgram(MachineProgram):
    """Built without the on-chip tables, whose images the budget does not cover."""

    kind = "growth"
    subject = staticmethod(growth.subject)
    flags_for = staticmethod(configuration.ALIGNED_TABLES.flags_for)

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        super().__init__(seed, functions, folder)
        self.table_budget = 1024 * (32, 4, 12)[seed % 3]

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        found = super().differences(program, flags)
        added = _data_size(program) - _data_size(_build_plain(self, flags))
        if added > self.table_budget + _DATA_SLACK:
            found.append(((), f"its data grew by {added} bytes; the budget is {self.table_budget}"))
        return found


class OptOutProgram(MachineProgram):
    """All its idioms are in functions that opt out, so nothing may be rewritten."""

    kind = "opt-out"
    subject = staticmethod(opt_out.subject)
    flags_for = staticmethod(configuration.PRIVATE_TABLES.flags_for)

    def _with_remarks(self) -> set[str]:
        return {
            remark.function
            for record in self.folder.glob("*.remarks*")
            for remark in parse_record(record.read_text())
            if remark.kind == "Passed"
        }

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        rewritten = self._with_remarks()
        rewritten |= {name for name, code in disassemble(program).items() if "\tcx." in code}
        subjects = sorted({re.split(r"[_.]", name)[0] for name in rewritten})
        return super().differences(program, flags) + [
            ((name,), "code that opts out was rewritten") for name in subjects
        ]
