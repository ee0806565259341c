"""Compiles a single source file of the user's, for the commands that look into one."""

from collections.abc import Sequence
from pathlib import Path

from .bench.suite import load_suite
from .bench.workspace import prepare
from .errors import Error
from .toolchain import BIN, ROOT, built, call

_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".i", ".ii", ".ll", ".bc")


def compile_source(source: Path, flags: Sequence[str | Path]) -> str:
    """Returns what clang prints on standard output."""
    if not source.is_file():
        raise Error(f"{source}: {'not a regular file' if source.exists() else 'no such file'}")
    if source.suffix not in _SUFFIXES and not any(str(flag).startswith("-x") for flag in flags):
        raise Error(f"{source}: not a source file; its name must end in {', '.join(_SUFFIXES)}")
    if source.resolve().is_relative_to(ROOT / "kernels"):
        flags = [*prepare(load_suite("kernels"), 64).include_flags(), *flags]
    # clang would take a name that starts with one of these for an option or a response file.
    name = source.absolute() if str(source).startswith(("-", "@")) else source
    return call([built(BIN / "clang"), *flags, name], f"cannot compile {source}")


def demangle(names: Sequence[str]) -> dict[str, str]:
    lines = "".join(f"{name}\n" for name in names)
    readable = call(["llvm-cxxfilt-19"], "cannot demangle names", stdin=lines)
    return dict(zip(names, readable.splitlines(), strict=True))
