"""Builds generated programs natively and for RISC-V, and compares what they print."""

import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crypto_ext.remarks import parse_record
from crypto_ext.toolchain import BIN, call

from .generator import generate

_INPUTS = Path(__file__).resolve().parent / "Inputs"
_TIME_LIMIT = 300
_BRIEF = ("brief",)
_NOISE = re.compile(r"\s|$|#\d|bb\.|; |.*warning: ")
# Another compiler, which also checks that the generator keeps its promise of defined behaviour.
_REFERENCE = (
    *("gcc", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    "--param=asan-instrumentation-with-call-threshold=0",  # Quicker to compile.
)
# One program holds the tables of many real ones.
_BACKEND_OPTIONS = ("-verify-machineinstrs", "-xcrypt-table-budget=1000000")


@dataclass(frozen=True)
class Failure:
    seed: int
    flags: tuple[str, ...]
    # The function, or two that were called in turns; empty if the program did not build.
    functions: tuple[str, ...]
    what: str

    def __str__(self) -> str:
        only = ",".join(name.removeprefix("f") for name in self.functions)
        return (
            f"seed {self.seed}, {' with '.join(self.functions) or 'whole program'}: {self.what}\n"
            f"  repeat with: --seed {self.seed} --programs 1{f' --only {only}' if only else ''}"
            f" --flags={shlex.quote(shlex.join(self.flags))} --keep DIR"
        )


@dataclass
class Findings:
    functions: int = 0
    builds: int = 0
    selected: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)


class Program:
    """A generated program in `folder`, with the output that it must have."""

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        self.seed, self.folder = seed, folder
        self.source = folder / "program.c"
        self.source.write_text(generate(seed, functions))
        native, failure = self.source.with_suffix(".native"), f"seed {seed}: the generator is wrong"
        driver = self._driver(_REFERENCE, "native")
        call([*_REFERENCE, f"-I{_INPUTS}", self.source, driver, "-o", native], failure)
        self._expected = {
            args: call([native, *args], failure, env={"ASAN_OPTIONS": "detect_leaks=0"})
            for args in ((), _BRIEF)
        }

    def _driver(self, compiler: Sequence[str | Path], name: str) -> Path:
        """Built once, without the rewrites, and hidden from LTO."""
        driver = self.folder / f"driver-{name}.o"
        if not driver.exists():
            call(
                [*compiler, "-O2", "-c", _INPUTS / "driver.c", "-o", driver], "the driver is wrong"
            )
        return driver

    def build(self, source: Path, output: Path, flags: Sequence[str]) -> str:
        """Returns what went wrong, if anything did."""
        target = [flag for flag in flags if flag.startswith("--target=")]
        driver = self._driver(
            [BIN / "clang", *target, "-mcrypto-ext", "-fno-crypto-idioms"],
            "".join(target).partition("=")[2],
        )
        clang = [str(BIN / "clang"), "-w", "-static", "-fno-crash-diagnostics", f"-I{_INPUTS}"]
        _, problem = _execute([*clang, *flags, source, driver, "-o", output])
        return problem and f"the compiler {problem}"

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        """Builds with `flags` and runs, adding the remarks and failures to `findings`."""
        findings.builds += 1
        program = self.source.with_suffix(".elf")
        for old in self.folder.glob("remarks*"):
            old.unlink()
        options = [
            *("-fverify-intermediate-code", "-foptimization-record-passes=^xcrypt"),
            f"-foptimization-record-file={self.folder / 'remarks'}",
            *(f"-mllvm={option}" for option in _BACKEND_OPTIONS),
            *(f"-Wl,-mllvm,{option}" for option in _BACKEND_OPTIONS),
        ]
        problem = self.build(self.source, program, [*options, *flags])
        if problem:
            findings.failures.append(Failure(self.seed, tuple(flags), (), problem))
            return
        for record in self.folder.glob("remarks*"):
            for remark in parse_record(record.read_text()):
                counts = findings.selected if remark.kind == "Passed" else findings.missed
                counts[_generalise(remark.message)] += 1
        findings.failures += [
            Failure(self.seed, tuple(flags), functions, what)
            for functions, what in self.differences(program, flags)
        ]

    def differences(self, program: Path, flags: Sequence[str]) -> list[tuple[tuple[str, ...], str]]:
        """The functions on which `program`, built with `flags`, fails, and how."""
        args = _BRIEF if "-mcrypto-ext-constant-time" in flags else ()
        output, problem = _execute([BIN / "crypto-ext", "run", program, *args])
        lines = output.splitlines()
        found: list[tuple[tuple[str, ...], str]] = []
        for number, expected in enumerate(self._expected[args].splitlines()):
            functions = tuple(expected.partition(":")[0].split(","))
            if lines[number : number + 1] == [expected]:
                continue
            if number + 1 >= len(lines) and problem:
                return [*found, (functions, f"the program {problem}")]
            # A function that is wrong alone says nothing new in a pair.
            if not any(earlier[0] in functions for earlier, _ in found):
                found.append((functions, "the result differs from the native build's"))
        return found or ([((), f"the program {problem}")] if problem else [])


def _execute(command: Sequence[str | Path]) -> tuple[str, str]:
    """The output, and how the command failed if it did."""
    try:
        done = subprocess.run(command, capture_output=True, timeout=_TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(errors="replace"), f"ran for {_TIME_LIMIT} s"
    # A crash prints the whole function and a backtrace around the lines that explain it.
    lines = done.stderr.decode(errors="replace").splitlines()
    diagnostics = "\n".join([line[:200] for line in lines if not _NOISE.match(line)][-20:])
    problem = f"exited with {done.returncode}\n{diagnostics}" if done.returncode else ""
    return done.stdout.decode(errors="replace"), problem


def _generalise(message: str) -> str:
    """A remark without its advice, the name of its table, or its numbers."""
    message = re.sub(r"( in| at)? (<[^>]*>|f\d|shared|\.)\S*", "", message.partition(";")[0])
    return re.sub(r"(?<= )\d+(?=-byte| bytes| bits$| times)", "N", message)
