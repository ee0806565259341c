"""Show by source line what -mcrypto-ext selected, what it missed, and why.

The file is compiled with -O2 -mcrypto-ext and then your flags, which take precedence. Nothing is
written. A remark that a line earns several times, as in a macro or an unrolled loop, is shown
once, with its count.

examples:
  crypto-ext explain aes.c -Iinclude -DNDEBUG
  crypto-ext explain aes.c -mcrypto-ext=burke -mtune=cx-1w --target=riscv32-unknown-elf
"""

import argparse
import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..columns import format_columns
from ..remarks import Location, Remark, collect_remarks
from ..source import demangle
from .options import after_separator

USAGE = "%(prog)s [-h] FILE.c [clang flags]"

_LABELS = {"Passed": "selected", "Missed": "missed"}
_LONGEST_SOURCE_LINE = 160


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.c", type=Path, help="a C or C++ source file")
    flags = parser.add_argument(
        "flags", nargs=argparse.REMAINDER, metavar="clang flags", help="such as -I, -D and -mtune"
    )
    flags.required = False


def execute(args: argparse.Namespace) -> int:
    remarks = collect_remarks(args.file, after_separator(args.flags))
    if remarks:
        print(format_remarks(remarks))
    else:
        print(
            f"{args.file}: no cipher idiom was found.\n"
            "The passes run from -O1 up, and see only the functions that are compiled: "
            "not unused static ones."
        )
    return 0


def format_remarks(remarks: Sequence[Remark]) -> str:
    names = demangle(list(dict.fromkeys(remark.function for remark in remarks)))
    return "\n".join([*_by_line(remarks, names), *_by_function(remarks, names)])


def _by_line(remarks: Sequence[Remark], names: dict[str, str]) -> Iterator[str]:
    places: dict[Location, Counter[tuple[str, str]]] = defaultdict(Counter)
    # What happened to a line comes before what else was considered.
    for remark in sorted(remarks, key=lambda remark: remark.kind != "Passed"):
        place = remark.location or Location(names[remark.function], 0)
        places[place][_LABELS.get(remark.kind, "note"), remark.message] += 1
    for place in sorted(places, key=lambda place: (place.line == 0, place)):
        if place.line:
            yield f"{place.file}:{place.line}: {_source_line(place)}".rstrip()
        else:
            yield f"{place.file}, at no one line:"
        for (label, message), count in places[place].items():
            yield f"    {label}: {message}" + (f" ({count} times)" if count > 1 else "")
        yield ""


def _by_function(remarks: Sequence[Remark], names: dict[str, str]) -> list[str]:
    rows = [["function", *_LABELS.values()]]
    for function, name in names.items():
        own = [remark for remark in remarks if remark.function == function]
        rows.append([name, *(_tally(own, kind) for kind in _LABELS)])
    return format_columns(rows, "<<<")


def _tally(remarks: Sequence[Remark], kind: str) -> str:
    idioms = Counter(remark.idiom for remark in remarks if remark.kind == kind)
    return ", ".join(f"{count} {idiom}" for idiom, count in idioms.most_common()) or "-"


def _source_line(place: Location) -> str:
    lines = _lines_of(place.file)
    if place.line > len(lines):
        return ""
    text = lines[place.line - 1].decode("utf-8-sig", errors="replace").strip()
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= _LONGEST_SOURCE_LINE else text[:_LONGEST_SOURCE_LINE] + "..."


@functools.cache
def _lines_of(file: str) -> list[bytes]:
    # A #line directive may name a file that is not there.
    return Path(file).read_bytes().splitlines() if Path(file).is_file() else []
