"""Builds a generated program for RISC-V with the verifiers on, and keeps what that shows."""

import json
import re
import shlex
import subprocess
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from crypto_ext.explain.remarks import Remark, parse_record
from crypto_ext.running.emulator import qemu_command
from crypto_ext.toolchain import BIN, call

from .configuration import flags_for

INPUTS = Path(__file__).resolve().parent / "Inputs"
DIFFERS = "the result differs from the native build's"

_TIME_LIMIT = 300
# A pass that never ends may otherwise take all of the machine's memory.
_MEMORY_LIMIT = ("prlimit", f"--data={4 << 30}")
_NOISE = re.compile(r"\s|$|#\d|bb\.|; |.*warning: ")
# Stock LLVM calls outlined code with an instruction that it wrongly marks as a barrier.
_OUTLINER_FAULT = "fall-through but ends with a barrier"

# The functions at fault, and what is wrong with them.
Difference = tuple[tuple[str, ...], str]


class UnusableSeedError(Exception):
    """The seed gives a program with which nothing can be compared."""


class BuildError(Exception):
    """The compiler under test failed."""


@dataclass(frozen=True)
class Failure:
    kind: str
    seed: int
    flags: tuple[str, ...]
    # The function, or two that were called in turns; empty if the program did not build.
    functions: tuple[str, ...]
    what: str

    def __str__(self) -> str:
        only = ",".join(name.removeprefix("f") for name in self.functions)
        return (
            f"seed {self.seed}, {' with '.join(self.functions) or 'whole program'}: {self.what}\n"
            f"  repeat with: --kind {self.kind} --seed {self.seed} --programs 1"
            f"{f' --only {only}' if only else ''}"
            f" --flags={shlex.quote(shlex.join(self.flags))} --keep DIR"
        )


@dataclass
class Findings:
    programs: int = 0
    functions: int = 0
    builds: int = 0
    selected: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    # The passes' statistics, which count the rewrites that have no remark.
    counted: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)


class Program(ABC):
    """A generated program in `folder`, with the output that it must have."""

    kind: ClassVar[str]
    # How many sets of flags each seed is given, and the set with a number.
    builds: ClassVar[int] = 2
    flags_for = staticmethod(flags_for)
    # One program holds the tables of many real ones.
    table_budget = 1_000_000

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        self.seed, self.functions, self.folder = seed, functions, folder

    @abstractmethod
    def build(self, output: Path, flags: Sequence[str]) -> None:
        """Raises BuildError if the compiler fails."""

    @abstractmethod
    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        """The functions on which `program`, built with `flags`, fails, and how."""

    def describe(self, remark: Remark) -> str:
        """A remark without its advice, the name of its table, or its numbers."""
        message = remark.message.partition(";")[0]
        message = re.sub(r"(?<=^lookup) in .*?(?= (not )?selected)", "", message)
        message = re.sub(r"(?<=^table) .*?(?= left)", "", message)
        message = re.sub(
            r"(?<=^column) of \S+|(?<=^long loop moved) .*|(?<=or more): .*", "", message
        )
        message = re.sub(r"( in| at)? (<[^>]*>|f\d|shared|\.)\S*", "", message)
        return re.sub(
            r"(?<= )\d+(?=-byte| bytes| bits$| times| cycles| otherwise| with its)", "N", message
        )

    def clang(self, output: Path, *arguments: str | Path) -> Path:
        """Runs the compiler under test, which leaves its records beside `output`."""
        command: list[str | Path] = [
            *_MEMORY_LIMIT,
            *(BIN / "clang", *arguments, "-o", output, "-w", f"-I{INPUTS}"),
            *("-fno-crash-diagnostics", "-fverify-intermediate-code"),
            "-foptimization-record-passes=^xcrypt",
            f"-foptimization-record-file={output}.remarks",
            *("-Xclang", f"-stats-file={output}.stats"),
            *("-Xlinker", f"--plugin-opt=stats-file={output}.lto.stats"),
            *_backend_option(f"-xcrypt-table-budget={self.table_budget}"),
            *_backend_option("-xcrypt-widen-tables"),
        ]
        _, problem = _execute([*command, *_backend_option("-verify-machineinstrs")])
        if _OUTLINER_FAULT in problem and "-Oz" in arguments:
            _, problem = _execute(command)
        if problem:
            raise BuildError(f"the compiler {problem}")
        return output

    def check(self, flags: Sequence[str], findings: Findings) -> None:
        """Builds with `flags` and runs, adding the rewrites and failures to `findings`."""
        findings.builds += 1
        program = self.folder / "program.elf"
        for old in [*self.folder.glob("*.remarks*"), *self.folder.glob("*.stats")]:
            old.unlink()
        try:
            self.build(program, flags)
        except BuildError as error:
            found: list[Difference] = [((), str(error))]
        else:
            self._count_rewrites(findings)
            found = self.differences(program, flags)
        findings.failures += [Failure(self.kind, self.seed, tuple(flags), *each) for each in found]

    def _count_rewrites(self, findings: Findings) -> None:
        for record in self.folder.glob("*.remarks*"):
            for remark in parse_record(record.read_text()):
                counts = findings.selected if remark.kind == "Passed" else findings.missed
                counts[self.describe(remark)] += 1
        for record in self.folder.glob("*.stats"):
            for name, count in json.loads(record.read_text()).items():
                if "xcrypt" in name:
                    findings.counted[name.rpartition(".")[2]] += count


def emulate(program: Path, args: Sequence[str] = ()) -> tuple[str, str]:
    """The output, and how the program failed if it did."""
    output, problem = _execute(qemu_command(program, args))
    return output, problem and f"the program {problem}"


def disassemble(program: Path) -> dict[str, str]:
    """The code of each generated function, together with that of its helpers."""
    failure = f"cannot read {program}"
    symbols = call([BIN / "llvm-readobj", "--symbols", program], failure)
    names = ",".join(re.findall(r"Name: (f\d\S*)", symbols))
    options = ["--mattr=+xcrypt", f"--disassemble-symbols={names}"]
    listing = call([BIN / "llvm-objdump", *options, program], failure)
    parts = re.split(r"^\w+ <(f\d+).*>:$", listing, flags=re.MULTILINE)[1:]
    code: dict[str, str] = defaultdict(str)
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        code[name] += text
    return code


def _backend_option(option: str) -> list[str]:
    return [f"-mllvm={option}", f"-Wl,-mllvm,{option}"]


def _execute(command: Sequence[str | Path]) -> tuple[str, str]:
    try:
        done = subprocess.run(command, capture_output=True, timeout=_TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(errors="replace"), f"ran for {_TIME_LIMIT} s"
    # A crash prints the whole function and a backtrace around the lines that explain it.
    lines = done.stderr.decode(errors="replace").splitlines()
    diagnostics = "\n".join([line[:200] for line in lines if not _NOISE.match(line)][-20:])
    problem = f"exited with {done.returncode}\n{diagnostics}" if done.returncode else ""
    return done.stdout.decode(errors="replace"), problem
