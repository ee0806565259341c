"""Reads compile_commands.json, and turns each command into flags for this compiler.

A command may be meant for another compiler and another machine, and it names the project's own
outputs in many ways. So nothing in it is run, and only the flags that are known to shape the code
are kept.
"""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ..errors import Error
from ..source import C_SUFFIXES
from ..support.files import require_file

_NAME = "compile_commands.json"
_DEEPEST_RESPONSE_FILE = 8

# Options with a value, which is joined to them or is the next word.
_KEPT_WITH_VALUE = re.compile(
    r"(-[DUIx]|-i(?:system|quote|dirafter|sysroot|macros|nclude(?!-pch))|--sysroot=?)(.*)", re.S
)
_DROPPED_WITH_VALUE = re.compile(r"-o|-M[FTQJ]|-X(linker|assembler)|-include-pch|--param")
_KEPT = re.compile(
    r"""--?std=.* | -ansi | -pthread | -undef | -trigraphs | -O([1-9sz]|fast)?
    | -m(no-)?(crypto-ext.*|(scalar-)?strict-align) | -m(tune|cpu)=cx-.*
    | -f(no-)?( crypto-.* | strict-(aliasing|overflow|flex-arrays.*) | wrapv | trapv
        | delete-null-pointer-checks | (un)?signed-char | short-(enums|wchar) | pack-struct(=.*)?
        | pi[ce] | PI[CE] | common | semantic-interposition | visibility(=.*|-inlines-hidden)
        | builtin(-.*)? | freestanding | asm | gnu-keywords | gnu89-inline | ms-extensions
        | inline(-functions)? | unroll-loops | (tree-)?(slp-)?vectorize | omit-frame-pointer
        | exceptions | rtti | char8_t | operator-names | (template|constexpr)-depth=.* )""",
    re.X,
)
_KEPT_FOR_RISCV = re.compile(r"-m(arch|abi|cpu|cmodel)=.*|--target=.*|-nostd(lib)?inc(\+\+)?")
# The host's C library has to come after the one for RISC-V.
_HOST_INCLUDES = re.compile(r"/usr/include(/\w+-linux-gnu)?/?")
# What GCC 12 accepts, and Clang 19 by default does not.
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


def flags_for(entry: Entry) -> tuple[str, ...] | None:
    """None if the entry is not C or C++ code, such as assembly or a precompiled header."""
    words = list(_unwrap(entry.command, entry.directory))
    # The compiler comes after any launchers.
    programs = [Path(word).name for word in takewhile(lambda word: word[:1] != "-", words)]
    for_riscv = any("riscv" in name for name in programs) or any(
        word.startswith(("--target=riscv", "-march=rv")) for word in words
    )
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
        elif _KEPT.fullmatch(word) or (for_riscv and _KEPT_FOR_RISCV.fullmatch(word)):
            flags.append(word)

    is_c = language in ("c", "c++") if language else entry.file.suffix in C_SUFFIXES
    if not is_c:
        return None
    if not language and any(re.search(r"\+\+(-[\d.]+)?$", name) for name in programs):
        language = "c++"
    if any(name.startswith("riscv32") for name in programs) or any(
        flag.startswith("-march=rv32") for flag in flags
    ):
        flags.insert(0, "--target=riscv32-unknown-elf")
    return (*_LENIENT, *flags, *([f"-x{language}"] if language else []))


def _with_value(option: str, value: str) -> list[str]:
    if option == "-include":
        # The driver would take the other compiler's precompiled header in its place.
        return ["-Xclang", option, "-Xclang", value]
    if option in ("-I", "-isystem") and _HOST_INCLUDES.fullmatch(value):
        return ["-idirafter", value]
    return [option, value]


def _unwrap(words: Sequence[str], directory: Path, depth: int = 0) -> Iterator[str]:
    """Opens response files and the options that pass others on."""
    rest = iter(words)
    for word in rest:
        if word.startswith("@"):
            yield from _unwrap(_response(directory / word[1:], depth), directory, depth + 1)
        elif word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif word == "-target":
            yield f"--target={next(rest, '')}"
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _response(path: Path, depth: int) -> list[str]:
    if depth == _DEEPEST_RESPONSE_FILE:
        raise Error(f"{path}: response files are nested more than {depth} deep")
    if not path.is_file():
        raise Error(f"{path}: no such response file")
    try:
        return shlex.split(path.read_text("utf-8-sig", errors="surrogateescape").replace("\0", ""))
    except ValueError as error:
        raise Error(f"{path}: {error}") from None
