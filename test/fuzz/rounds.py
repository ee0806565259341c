"""Programs of AES-like and SM4-like rounds, with a count of those that became instructions."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from crypto_ext.isa import enabled_by
from crypto_ext.toolchain import BIN

from . import configuration
from .driven import CProgram
from .generators.blocks import subjects as blocks
from .generators.rounds import subjects
from .generators.rounds.spelling import BlockWriter
from .program import INPUTS, Difference, Findings, disassemble

# The extensions that serve each cipher, and their instructions.
_CIPHERS = {
    "AES encryption": ({"zkne", "zvkned"}, r"aes(32|64)esm?i?|vaese[mf]"),
    "AES decryption": ({"zknd", "zvkned"}, r"aes(32|64)dsm?i?|vaesd[mf]"),
    "SM4": ({"zksed"}, r"sm4(ed|ks)"),
}
_DESCRIPTION = re.compile(r"^// (f\d+): ([^,]*), ([^:]*): .*", re.MULTILINE)


class RoundProgram(CProgram):
    kind = "rounds"
    writer = BlockWriter
    subject = staticmethod(subjects.subject)
    flags_for = staticmethod(configuration.ROUNDS.flags_for)
    # Sanitised code is slow to build.
    builds = 4

    def _warned(self, flags: Sequence[str]) -> set[str]:
        """The functions of which constant-time mode warns."""
        command: list[str | Path] = [BIN / "clang", *flags, f"-I{INPUTS}", "-fno-lto", "-g0"]
        command += ["-Wno-everything", "-Wconstant-time", "-fno-caret-diagnostics", "-S", "-o-"]
        done = subprocess.run(
            [*command, *self.sources], capture_output=True, text=True, check=False
        )
        return set(re.findall(r"warning: .*?\b(f\d+)", done.stderr))

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        found = super().differences(program, flags)
        if configuration.CONSTANT_TIME in flags and (warned := self._warned(flags)):
            warned -= self._warned([re.sub(r"_zv?k[a-z]+", "", flag) for flag in flags])
            found += [
                ((name,), "it draws a warning only with Zk* or Zvk*") for name in sorted(warned)
            ]
        return found

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        """Also counts the functions with instructions, of those whose extension is there."""
        program = self.folder / "program.elf"
        program.unlink(missing_ok=True)
        super().check(flags, findings)
        if not program.exists():
            return
        code = disassemble(program)
        available = enabled_by(tuple(flags)).extensions
        # Those that could have had instructions and have none, each with its spelling.
        unselected = []
        for found in _DESCRIPTION.finditer(self.sources[0].read_text()):
            name, cipher, kind = found.groups()
            extensions, pattern = _CIPHERS[cipher]
            if extensions.isdisjoint(available):
                continue
            used = set(re.findall(rf"\t({pattern})\b", code[name]))
            findings.counted[f"{cipher}, {kind}: {'selected' if used else 'left alone'}"] += 1
            findings.counted.update(f"functions with {each[0]}" for each in used)
            unselected += [f"{found[0]}\n"] * (not used)
        (self.folder / "unselected.txt").write_text("".join(unselected))


class ChipRoundProgram(CProgram):
    kind = "chip-rounds"
    writer = BlockWriter
    subject = staticmethod(subjects.chip_subject)
    flags_for = staticmethod(configuration.chip_round_flags_for)
    # Both word sizes with both profiles.
    builds = 4


class BlockProgram(CProgram):
    kind = "blocks"
    writer = BlockWriter
    subject = staticmethod(blocks.subject)
    flags_for = staticmethod(configuration.block_flags_for)
    builds = 4
