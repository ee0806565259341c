"""Reads compile_commands.json, and turns each command into flags for this compiler.

A command may be meant for another compiler and another machine, and it names the project's own
outputs in many ways. So nothing in it is run, and only the flags that are known to shape the code
are kept.
"""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ..errors import Error
from ..source import C_SUFFIXES
from ..support.files import require_file
from ..support.response_files import expand_response_files
from .machine import MACHINE_OPTION, machine_flags

_NAME = "compile_commands.json"

_COMPILER = re.compile(r"(.*-)?(gcc|cc|clang|(?P<cxx>g|c|clang)\+\+)(-[\w.]+)?(\.exe)?")
# GCC's long spellings. A value follows an equals sign, or is the next word.
_LONG_WITH_VALUE = {
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
    "--include-prefix": "-iprefix",
    "--include-with-prefix": "-iwithprefix",
    "--include-with-prefix-after": "-iwithprefix",
    "--include-with-prefix-before": "-iwithprefixbefore",
    "--include": "-include",
    "--imacros": "-imacros",
    "--language": "-x",
    "--output": "-o",
    "--std": "-std=",
    "--target": "--target=",
    "-target": "--target=",
}
_LONG = {"--ansi": "-ansi", "--trigraphs": "-trigraphs", "--no-standard-includes": "-nostdinc"}
# Options with a value, which is joined to them or is the next word.
_KEPT_WITH_VALUE = re.compile(
    r"""( -[DUIx] | --sysroot=? | -cxx-isystem
        | -i(?: system(?:-after)? | quote | dirafter | sysroot | macros | nclude(?!-pch)
              | prefix | withprefix(?:before)? | withsysroot ) )(.*)""",
    re.S | re.X,
)
_DROPPED_WITH_VALUE = re.compile(r"-o|-M[FTQJ]|-X(linker|assembler)|-include-pch|--param")
_KEPT = re.compile(
    r"""-std=.* | -ansi | -pthread | -undef | -trigraphs | -O([1-9sz]|fast)?
    | -m(no-)?(crypto-ext.*|(scalar-)?strict-align) | -m(tune|cpu)=cx-.*
    | -f(no-)?( crypto-.* | strict-(aliasing|overflow|flex-arrays.*) | wrapv | trapv
        | delete-null-pointer-checks | (un)?signed-char | short-(enums|wchar) | pack-struct(=.*)?
        | pi[ce] | PI[CE] | common | semantic-interposition | visibility(=.*|-inlines-hidden)
        | builtin(-.*)? | freestanding | asm | gnu-keywords | gnu89-inline | ms-extensions
        | inline(-functions)? | unroll-loops | (tree-)?(slp-)?vectorize | omit-frame-pointer
        | exceptions | rtti | char8_t | operator-names | (template|constexpr)-depth=.* )""",
    re.X,
)
_KEPT_FOR_RISCV = re.compile(
    r"-mcmodel=med(low|any)|-menable-experimental-extensions|-nostd(lib)?inc(\+\+)?"
)
# The host's C library has to come after the one for RISC-V.
_HOST_INCLUDES = re.compile(r"/usr/include(/\w+-linux-gnu)?/?")
# What GCC 12 accepts, and Clang by default does not.
_LENIENT = (
    "-w",
    "-Wno-c++11-narrowing",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-int-conversion",
    "-Wno-register",
)


@dataclass(frozen=True)
class Entry:
    # Both are absolute.
    file: Path
    directory: Path
    command: tuple[str, ...]


def entries_for(database: Path, paths: Sequence[Path]) -> list[Entry]:
    """Those of the files in `paths` and under its directories; without any, all."""
    entries = _read_database(database)
    if not entries:
        raise Error(f"{database}: the database is empty")
    chosen = []
    for path in paths:
        top = path.resolve() if path.is_dir() else _resolve(path)
        if not (inside := [entry for entry in entries if entry.file.is_relative_to(top)]):
            raise Error(f"{path}: the database has no command for it")
        chosen += inside
    return list(dict.fromkeys(chosen or entries))


def _read_database(path: Path) -> list[Entry]:
    """`path` is the file, or the directory that holds it."""
    path = path / _NAME if path.is_dir() else path
    require_file(
        path,
        "CMake writes a database with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson always, "
        "and 'bear -- make' for other builds",
    )
    try:
        records = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Error(f"{path}: not JSON: {error}") from None
    if not isinstance(records, list):
        raise Error(f"{path}: not a compilation database, which is a list of commands")
    entries = []
    for number, record in enumerate(records, 1):
        try:
            entries.append(_entry(record, path.absolute().parent))
        except ValueError as error:
            raise Error(f"{path}: entry {number}: {error}") from None
    return entries


def _entry(record: object, base: Path) -> Entry:
    if not isinstance(record, dict):
        raise ValueError("not an object")
    words = record.get("arguments")
    if words is None and isinstance(record.get("command"), str):
        words = shlex.split(record["command"])
    if not (words and isinstance(words, list) and all(map(_is_text, words))):
        raise ValueError('it needs "arguments", a list of strings, or "command", a string')
    for key in ("directory", "file"):
        if not _is_text(record.get(key)):
            raise ValueError(f'it needs "{key}", a string')
    directory = base / record["directory"]
    return Entry(_resolve(directory / record["file"]), directory, tuple(words))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and b"\0" not in os.fsencode(value)


def _resolve(file: Path) -> Path:
    """Keeps a linked file where it is, since its own includes are looked for there."""
    return Path(os.path.realpath(file.parent), file.name)


def flags_for(
    entry: Entry, left_out: Callable[[str], object] = lambda _: None
) -> tuple[str, ...] | None:
    """None if the entry is not C or C++ code, such as assembly or a precompiled header.

    `left_out` is told of each RISC-V processor and extension that cannot be kept.
    """
    words = list(_unwrap(expand_response_files(entry.command, entry.directory)))
    compiler = _compiler(words)
    machine = {found[1]: found[2] for found in map(MACHINE_OPTION.fullmatch, words) if found}
    triple = machine.get("--target", compiler)
    for_riscv = triple.startswith("riscv") or machine.get("-march", "").startswith("rv")
    flags, language = [], None
    rest = iter(words)
    for word in rest:
        if _DROPPED_WITH_VALUE.fullmatch(word):
            next(rest, None)
        elif word == "-mllvm":
            value = next(rest, "")
            flags += [word, value] if value.startswith("-xcrypt") else []
        elif match := _KEPT_WITH_VALUE.fullmatch(word):
            option, value = match[1].rstrip("="), match[2] or next(rest, "")
            if option == "-x":
                language = value if value != "none" else language
            elif for_riscv or "sysroot" not in option:
                flags += _with_value(option, value)
        elif for_riscv and MACHINE_OPTION.fullmatch(word):
            continue
        elif _KEPT.fullmatch(word) or (for_riscv and _KEPT_FOR_RISCV.fullmatch(word)):
            flags.append(word)

    is_c = language in ("c", "c++") if language else entry.file.suffix in C_SUFFIXES
    if not is_c:
        return None
    if not language and (named := _COMPILER.fullmatch(compiler)) and named["cxx"]:
        language = "c++"
    if for_riscv:
        flags[:0] = machine_flags(
            compiler,
            machine,
            has_sysroot="--sysroot" in flags,
            is_cxx=language == "c++" if language else entry.file.suffix != ".c",
            left_out=left_out,
        )
    return (*_LENIENT, *flags, *([f"-x{language}"] if language else []))


def _compiler(words: Sequence[str]) -> str:
    """Its name. Launchers and their variables come before it, and files may come after."""
    leading = takewhile(lambda word: word[:1] != "-", words)
    names = [Path(word).name for word in leading if "=" not in word]
    programs = [name for name in names if not name.endswith(C_SUFFIXES)]
    return next(filter(_COMPILER.fullmatch, programs), programs[0] if programs else "")


def _with_value(option: str, value: str) -> list[str]:
    if option == "-include":
        # The driver would take the other compiler's precompiled header in its place.
        return ["-Xclang", option, "-Xclang", value]
    if option in ("-I", "-isystem") and _HOST_INCLUDES.fullmatch(value):
        return ["-idirafter", value]
    return [option, value]


def _unwrap(words: Iterable[str]) -> Iterator[str]:
    """Opens the options that pass others on, and gives long options their short names."""
    rest = iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif short := _LONG_WITH_VALUE.get(name):
            value = value if equals else next(rest, "")
            yield from [short + value] if short.endswith("=") else [short, value]
        elif name == "--optimize":
            yield f"-O{value}"
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield _LONG.get(word, word)
