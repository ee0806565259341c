"""Programs from Csmith, which are nothing like ciphers."""

import re
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from crypto_ext.errors import Error
from crypto_ext.explain.remarks import Remark
from crypto_ext.toolchain import call

from .program import DIFFERS, INPUTS, Difference, Program, UnusableSeedError, emulate

_OPTIONS = ("--concise", "--no-argc", "--max-funcs", "4")
# Smaller programs have next to no statements.
_FEWEST_BYTES = 8000
# Nearly all that end at all take under a hundredth of this.
_NATIVE_SECONDS = 0.1


class CsmithProgram(Program):
    kind = "csmith"
    builds = 1

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        super().__init__(seed, (), folder)
        text = call(["csmith", "--seed", str(seed), *_OPTIONS], "Csmith failed", cwd=folder)
        if len(text) < _FEWEST_BYTES:
            raise UnusableSeedError
        # The type of a literal must not depend on the width of long.
        text = re.sub(r"\b((?:0x[0-9A-F]+|\d+)U?)L\b", r"\1LL", text)
        prelude = ("#define WITH_IDIOMS\n" if seed % 2 else "") + '#include "csmith-prelude.h"'
        source, native = folder / "program.c", folder / "program.native"
        source.write_text(text.replace('#include "csmith.h"', prelude))
        self._inputs: list[str | Path] = ["-I/usr/include/csmith", "-funsigned-char", source]
        call(["gcc", "-w", f"-I{INPUTS}", *self._inputs, "-o", native], f"seed {seed}: GCC failed")
        done = subprocess.run(
            [native],
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: signal.setitimer(signal.ITIMER_VIRTUAL, _NATIVE_SECONDS),
        )
        if done.returncode == -signal.SIGVTALRM:
            raise UnusableSeedError
        if done.returncode or "checksum" not in done.stdout:
            raise Error(f"seed {seed}: the native build exited with {done.returncode}")
        self._expected = done.stdout

    def build(self, output: Path, flags: Sequence[str]) -> None:
        self.clang(output, "-static", *flags, *self._inputs)

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        output, problem = emulate(program)
        return [((), problem or DIFFERS)] if problem or output != self._expected else []

    def describe(self, remark: Remark) -> str:
        if remark.function == "transparent_crc" or remark.function.startswith("crc32_"):
            place = "checksum"
        else:
            place = "with idioms" if self.seed % 2 else "plain"
        return f"{place}: {super().describe(remark)}"
