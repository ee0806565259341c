"""Programs that hold constant-time mode to its promise: no warning, so ct-check passes.

Each function must give the native build's results, and draw no warning if it is of a family that
is cured. All those that drew none are then traced together, on different secrets.
"""

import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory
from typing import IO

from crypto_ext.ct_check.inputs import Secrets
from crypto_ext.ct_check.program import Leak, check
from crypto_ext.errors import Error
from crypto_ext.explain.remarks import Remark
from crypto_ext.running.emulator import qemu_command
from crypto_ext.support.files import file_of
from crypto_ext.toolchain import BIN, ROOT, call

from .configuration import branch_flags_for, secret_flags_for
from .generators.secrets import addresses
from .generators.secrets.subjects import Subject, generate
from .program import DIFFERS, INPUTS, BuildError, Difference, Findings, Program

# Of Inputs/secrets-driver.c.
_BLOCK_SIZE = 16384
# Two of random bytes, zeros, ones, and one that is half zeros. Results are compared on more.
_TRACED_SECRETS, _COMPARED_SECRETS = 5, 10
_TIME_LIMIT = 300
_INCLUDES = (f"-I{INPUTS}", f"-I{ROOT / 'intrinsics'}")
# Another compiler, which also checks that the generator keeps its promise of defined behaviour.
_REFERENCE = ("gcc", "-w", "-fsanitize=undefined", "-fno-sanitize-recover=all", *_INCLUDES)

_FUNCTION = re.compile(r"\bf\d+(?=\b|_)")
_WARNING = re.compile(r"^(.*)not constant-time: (.*)", re.MULTILINE)
_ASSUMPTION = re.compile(r"^(.*)(assumes that .*?) (?:is|are) public", re.MULTILINE)
# The count is the one value that is the same in all runs.
_ONLY_THE_COUNT = re.compile(r"assumes that '\w+:N'")


@cache
def _compile_driver(*compiler: str | Path) -> bytes:
    """Built once, outside the mode, and hidden from LTO."""
    with TemporaryDirectory(prefix="crypto-ext-fuzz-") as scratch:
        output = Path(scratch) / "driver.o"
        source = INPUTS / "secrets-driver.c"
        call([*compiler, "-O2", "-c", source, "-o", output], "the driver is wrong")
        return output.read_bytes()


def _function_in(text: str) -> str:
    found = _FUNCTION.search(text)
    return found[0] if found else ""


def _culprit(leak: Leak) -> str:
    """The generated function in which a leak is, or nothing if it is deep in a library."""
    places = [place for place in (leak.place, leak.caller) if place]
    return _function_in(" ".join(f"{place.function} {Path(place.file).name}" for place in places))


class SecretProgram(Program):
    kind = "secrets"
    flags_for = staticmethod(secret_flags_for)
    generate = staticmethod(generate)

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        super().__init__(seed, functions, folder)
        self.subjects, texts = self.generate(seed, functions)
        self.sources = [folder / "program.c", folder / "other.c"]
        for source, text in zip(self.sources, texts, strict=True):
            source.write_text(text)
        native, failure = folder / "program.native", f"seed {seed}: the generator is wrong"
        inputs = [*self.sources, self._driver("gcc")]
        call([*_REFERENCE, *inputs, "-lm", "-o", native], failure)
        self._expected, problem = self._results([native])
        if problem:
            raise Error(f"{failure}: {problem}")
        # What the last build said of each function, and the functions then seen to leak.
        self._said: dict[str, str] = {}
        self._leaking: set[str] = set()

    def describe(self, remark: Remark) -> str:
        return re.sub(r"\d+(?= entries)", "N", super().describe(remark))

    def _driver(self, *compiler: str | Path) -> Path:
        path = self.folder / "driver.o"
        path.write_bytes(_compile_driver(*compiler))
        return path

    def _results(self, command: Sequence[str | Path]) -> tuple[list[str], str]:
        secrets = Secrets(_COMPARED_SECRETS, _BLOCK_SIZE, self.seed).inputs()
        with file_of(b"".join(secret.data for secret in secrets)) as stdin:
            done = _run(command, stdin=stdin)
        problem = f"the program exited with {done.returncode}\n{done.stderr}"
        return done.stdout.splitlines(), problem if done.returncode else ""

    def build(self, output: Path, flags: Sequence[str]) -> None:
        driver = self._driver(BIN / "clang", *(f for f in flags if f.startswith("--target=")))
        # Each file's remarks replace those of the last, and the functions are in the first.
        done = _run(
            [
                *(BIN / "clang", "-Wno-everything", "-Wconstant-time", "-fno-caret-diagnostics"),
                *(*flags, *_INCLUDES),
                *(self.sources[1], self.sources[0], driver, "-o", output),
                *("-static", "-lm", "-fforce-enable-int128", "-ffp-contract=off"),
                *("-fno-crash-diagnostics", "-fverify-intermediate-code"),
                *("-mllvm=-verify-machineinstrs", "-Wl,-mllvm,-verify-machineinstrs"),
                "-foptimization-record-passes=^xcrypt",
                f"-foptimization-record-file={output}.remarks",
            ]
        )
        if done.returncode:
            lines = done.stderr.splitlines()
            cause = [
                line[:200] for line in lines if not re.search("warning:|remark:|note:|^ *#", line)
            ]
            raise BuildError(
                "\n".join([f"the compiler exited with {done.returncode}", *cause[:20]])
            )
        # The linker's remarks are on its standard output.
        said = done.stdout + done.stderr
        self._said = {
            _function_in(place + message): message
            for place, message in [
                *_ASSUMPTION.findall(said),
                *_WARNING.findall(said),
            ]
            if not _ONLY_THE_COUNT.fullmatch(message)
        }

    def _leaks(self, program: Path, subjects: Sequence[Subject]) -> list[Leak]:
        secrets = Secrets(_TRACED_SECRETS, _BLOCK_SIZE, self.seed).inputs()
        names = [subject.name for subject in subjects]
        return check(program, names, ["call"], secrets).leaks if names else []

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        results, problem = self._results(qemu_command(program, []))
        if problem:
            return [((), problem)]
        found: list[Difference] = [
            ((subject.name,), DIFFERS)
            for subject, result, expected in zip(
                self.subjects, results, self._expected, strict=True
            )
            if result != expected
        ]
        return found + self._broken_promises(program)

    def _broken_promises(self, program: Path) -> list[Difference]:
        found: list[Difference] = []
        if "" in self._said:
            found.append(((), f"a diagnostic names no function: {self._said['']}"))
        warned = [subject for subject in self.subjects if subject.name in self._said]
        found += [
            ((each.name,), f"{', '.join(each.families)} is not cured: {self._said[each.name]}")
            for each in warned
            if each.is_cured
        ]
        # Apart from the others, whose leaks could hide theirs in a routine that both call.
        for leak in self._leaks(program, [each for each in self.subjects if each not in warned]):
            what = (
                f"silent leak: {leak.kind} of {', '.join(leak.mnemonics)} in {leak.place.function}"
            )
            found.append((tuple(filter(None, [_culprit(leak)])), what))
        self._leaking = set(map(_culprit, self._leaks(program, warned)))
        return found

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        """Also counts the outcomes, which show that the warnings and the traces both bite."""
        self._said, self._leaking = {}, set()
        super().check(flags, findings)
        for subject in self.subjects:
            outcome = "warned" if subject.name in self._said else "drew no warning"
            findings.counted[f"functions that {outcome}"] += 1
            if subject.name in self._leaking:
                findings.counted["functions that warned and leaked"] += 1
                findings.counted[f"leaks seen in {subject.families[-1]}"] += 1


class BranchProgram(SecretProgram):
    """Outside constant-time mode an address may leak, but the passes must add no secret branch."""

    kind = "branches"
    flags_for = staticmethod(branch_flags_for)
    generate = staticmethod(addresses.generate)

    def _broken_promises(self, program: Path) -> list[Difference]:
        culprits = {
            _culprit(leak) for leak in self._leaks(program, self.subjects) if leak.kind == "branch"
        }
        return [((name,) if name else (), "it branches on a secret") for name in sorted(culprits)]

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        """There are no warnings to count."""
        Program.check(self, flags, findings)


def _run(command: Sequence[str | Path], stdin: IO[bytes] | None = None) -> CompletedProcess[str]:
    try:
        return subprocess.run(
            command, stdin=stdin, capture_output=True, text=True, timeout=_TIME_LIMIT, check=False
        )
    except subprocess.TimeoutExpired:
        return CompletedProcess(command, 1, "", f"it ran for {_TIME_LIMIT} s")
