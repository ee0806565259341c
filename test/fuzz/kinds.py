"""The kinds of program. In all but Csmith's, Inputs/driver.c calls and names each function."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from crypto_ext.toolchain import BIN, call

from . import configuration
from .csmith import CsmithProgram
from .generators import carryless, cxx, edges, hazards, linkage, subjects, vectors
from .generators.writer import Writer
from .program import DIFFERS, INPUTS, Difference, Program, emulate

_BRIEF = ("brief",)
_CONSTANT_TIME = "-mcrypto-ext-constant-time"
# Another compiler, which also checks that the generator keeps its promise of defined behaviour.
_REFERENCE = (
    *("gcc", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    "--param=asan-instrumentation-with-call-threshold=0",  # Quicker to compile.
)


class CProgram(Program):
    kind = "c"
    suffix: ClassVar[str] = ".c"
    writer: ClassVar[type[Writer]] = Writer
    subject = staticmethod(subjects.any_subject)
    # What both compilers need after the files.
    language: ClassVar[tuple[str, ...]] = ()

    def __init__(self, seed: int, functions: Sequence[int], folder: Path) -> None:
        super().__init__(seed, functions, folder)
        texts = subjects.generate(seed, functions, self.subject, self.writer)
        self.sources = [
            folder / f"{name}{self.suffix}" for name in ("program", "other")[: len(texts)]
        ]
        for source, text in zip(self.sources, texts, strict=True):
            source.write_text(text)
        native, failure = folder / "program.native", f"seed {seed}: the generator is wrong"
        inputs = [*self.sources, self._driver(_REFERENCE, "native")]
        call([*_REFERENCE, f"-I{INPUTS}", *inputs, *self.language, "-o", native], failure)
        self._expected = {
            args: call([native, *args], failure, env={"ASAN_OPTIONS": "detect_leaks=0"})
            for args in ((), _BRIEF)
        }

    def _driver(self, compiler: Sequence[str | Path], name: str) -> Path:
        """Built once, without the rewrites, and hidden from LTO."""
        driver = self.folder / f"driver-{name}.o"
        if not driver.exists():
            call([*compiler, "-O2", "-c", INPUTS / "driver.c", "-o", driver], "the driver is wrong")
        return driver

    def link(self, output: Path, flags: Sequence[str], *inputs: str | Path) -> None:
        target = [flag for flag in flags if flag.startswith("--target=")]
        driver = self._driver(
            [BIN / "clang", *target, "-mcrypto-ext", "-fno-crypto-idioms"],
            "".join(target).partition("=")[2],
        )
        self.clang(output, *flags, *inputs, driver, *self.language)

    def build(self, output: Path, flags: Sequence[str]) -> None:
        self.link(output, flags, "-static", *self.sources)

    def differences(self, program: Path, flags: Sequence[str]) -> list[Difference]:
        args = _BRIEF if _CONSTANT_TIME in flags else ()
        output, problem = emulate(program, args)
        lines = output.splitlines()
        found: list[Difference] = []
        for number, expected in enumerate(self._expected[args].splitlines()):
            functions = tuple(expected.partition(":")[0].split(","))
            if lines[number : number + 1] == [expected]:
                continue
            if number + 1 >= len(lines) and problem:
                return [*found, (functions, problem)]
            # A function that is wrong alone says nothing new in a pair.
            if not any(earlier[0] in functions for earlier, _ in found):
                found.append((functions, DIFFERS))
        return found or ([((), problem)] if problem else [])


class CarrylessProgram(CProgram):
    kind = "carryless"
    subject = staticmethod(carryless.subject)
    flags_for = staticmethod(configuration.carryless_flags_for)


class VectorProgram(CProgram):
    kind = "vector"
    subject = staticmethod(vectors.subject)
    flags_for = staticmethod(configuration.vector_flags_for)


class HazardProgram(CProgram):
    kind = "hazards"
    subject = staticmethod(hazards.subject)


class EdgeProgram(CProgram):
    kind = "edges"
    subject = staticmethod(edges.subject)
    flags_for = staticmethod(configuration.mixed_flags_for)


class LinkedProgram(CProgram):
    """Two files with different flags, of which the first may be a shared object."""

    kind = "linked"
    writer: ClassVar[type[Writer]] = linkage.LinkedWriter
    flags_for = staticmethod(configuration.mixed_flags_for)

    def build(self, output: Path, flags: Sequence[str]) -> None:
        choose = random.Random(f"{self.seed}/{flags}").choice
        first, second = self.sources
        other_flags = [flag for flag in flags if flag != _CONSTANT_TIME]
        other_flags += choose(configuration.OTHER_FILE).split()

        def compile_other(*more: str) -> Path:
            return self.clang(
                self.folder / "other.o", *other_flags, *more, *self.language, "-c", second
            )

        if "--target=riscv32-unknown-elf" in flags or choose([True, False, False]):
            inputs = [first, compile_other()]
            self.link(output, flags, "-static", *inputs[:: choose([1, -1, -1])])
            return
        visibility = choose([[], ["-fsemantic-interposition", "-DSEMANTIC_INTERPOSITION"]])
        library = self.clang(
            self.folder / "library.so",
            *(*flags, "-shared", "-fPIC", "-DSHARED", *visibility, *self.language),
            first,
        )
        model, position = choose([("-fPIE", "-pie"), ("-fno-pic", "-no-pie")])
        self.link(output, flags, position, compile_other(model), library)


class CxxProgram(LinkedProgram):
    kind = "c++"
    suffix = ".cpp"
    writer = cxx.CxxWriter
    subject = staticmethod(cxx.subject)
    # With those checks, GCC 12 miscompiles (c ? one : other)[i >> n] in C++.
    language = (
        "-std=gnu++17",
        "-Wno-narrowing",
        "-fno-sanitize=bounds,shift,integer-divide-by-zero,signed-integer-overflow",
        "-lstdc++",
    )
    flags_for = staticmethod(configuration.hosted_flags_for)


KINDS: dict[str, type[Program]] = {
    each.kind: each
    for each in (
        CProgram,
        CxxProgram,
        LinkedProgram,
        EdgeProgram,
        HazardProgram,
        CarrylessProgram,
        VectorProgram,
        CsmithProgram,
    )
}
