"""Compiles a single source file of the user's, for the commands that look into one."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from .bench.suite import load_suite
from .bench.workspace import prepare
from .errors import Error
from .isa import enabled_by
from .support.files import require_file
from .toolchain import BIN, CXX_SUFFIXES, ROOT, built, call

C_SUFFIXES = (".c", *CXX_SUFFIXES)
_IR_SUFFIXES = (".ll", ".bc")
_SUFFIXES = (*C_SUFFIXES, ".i", ".ii", *_IR_SUFFIXES)
_MACHINE_ATTRIBUTE = re.compile(r'"(target-cpu|target-features|tune-cpu)"="[^"]*"')


def compile_source(source: Path, flags: Sequence[str | Path], cwd: Path | None = None) -> str:
    """Returns what clang prints on standard output. With `cwd`, `source` must be absolute."""
    require_file(source)
    names_language = any(
        str(flag).startswith("-x") and before != "-mllvm" for before, flag in pairwise(["", *flags])
    )
    if source.suffix not in _SUFFIXES and not names_language:
        raise Error(f"{source}: not a source file; its name must end in {', '.join(_SUFFIXES)}")
    module = _read_module(source, flags) if source.suffix in _IR_SUFFIXES else None
    if source.resolve().is_relative_to(ROOT / "kernels"):
        flags = [*prepare(load_suite("kernels"), 64).include_flags(), *flags]
    if cwd and not cwd.is_dir():
        raise Error(f"cannot compile {source}: {cwd}: no such directory")
    # clang would take a name that starts with one of these for an option or a response file.
    name = source.absolute() if str(source).startswith(("-", "@")) else source
    inputs: list[str | Path] = [name] if module is None else ["-xir", "-"]
    # A clang that gives up would leave a reproducer and the symbolizer's files behind.
    command: list[str | Path] = [built(BIN / "clang"), "-fno-crash-diagnostics", *flags, *inputs]
    environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    try:
        return call(
            command, f"cannot compile {source}", stdin=module or "", cwd=cwd, env=environment
        )
    except Error as error:
        if source.suffix != ".bc" and b"\0" in source.read_bytes():
            raise Error(f"{source}: not a text file in UTF-8; it has zero bytes") from None
        if "IO failure" in str(error):
            # It takes a full disk for a bug of its own.
            raise Error(str(error).partition("\nPLEASE submit")[0]) from None
        raise


def _read_module(module: Path, flags: Sequence[str | Path]) -> str:
    """Its text, without the functions' own machines, which would take the place of the flags'."""
    if module.suffix == ".bc":
        disassembler = built(BIN / "llvm-dis")
        text = call([disassembler, module.absolute(), "-o", "-"], f"cannot read {module}")
    else:
        text = module.read_text("utf-8-sig", errors="replace")
    # The code generator would take another target's IR, and crash on it.
    if triple := re.search(r'^target triple = "(.+)"', text, re.MULTILINE):
        if not triple[1].startswith("riscv"):
            raise Error(f"{module}: built for {triple[1]}, not RISC-V")
        xlen = enabled_by(tuple(map(str, flags))).xlen
        if not triple[1].startswith(f"riscv{xlen}"):
            raise Error(f"{module}: built for {triple[1]}, but the options are for RV{xlen}")
    # A group of attributes may not be empty.
    return _MACHINE_ATTRIBUTE.sub(r'"original-\1"', text)


def demangle(names: Sequence[str]) -> dict[str, str]:
    lines = "".join(f"{name}\n" for name in names)
    readable = call([built(BIN / "llvm-cxxfilt")], "cannot demangle names", stdin=lines)
    return dict(zip(names, readable.splitlines(), strict=True))
