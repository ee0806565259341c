"""Show by source line what -mcrypto-ext selected, what it missed, and why.

The file is compiled with -O2 -mcrypto-ext and then your flags, which take precedence. With
-fcrypto-idioms among them, or with --ext zkn, -mcrypto-ext is not added. Nothing is written. A
remark that a line earns several times, as in a macro or an unrolled loop, is shown once, with its
count.

With -p, every C and C++ file of a compilation database is compiled, with the flags that it has
there, and the remarks are summed up. The database may be one for another compiler or machine.
Name directories to sum up only those, or files to see them by line.

examples:
  crypto-ext explain aes.c -Iinclude -DNDEBUG
  crypto-ext explain aes.c -mcrypto-ext=burke -mtune=cx-1w --target=riscv32-unknown-elf
  crypto-ext explain aes.c --ext zkn
  crypto-ext explain -p build/compile_commands.json
  crypto-ext explain -p build src/aes.c -mtune=cx-1w
"""

import argparse
import json
import re
import sys
from collections import Counter
from itertools import takewhile
from pathlib import Path

from ..errors import print_error
from ..explain.compile_database import entries_for
from ..explain.project import Project, Unit, compile_project
from ..explain.remarks import LABELS, Remark, Setting, collect_remarks, tally
from ..explain.text import format_remarks, format_summary
from ..target import BASELINE_NAMES, require_known
from .shared.kernels import add_jobs, workers
from .shared.options import EXT_HELP, choose_ext
from .shared.program import after_separator

USAGE = """%(prog)s [-h] [options] FILE.c [clang flags]
       %(prog)s [-h] [options] -p DATABASE [PATH...] [clang flags]"""

_JSON_VERSION = 1
_MOST_DIAGNOSTIC_LINES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.c", nargs="?", help="a C or C++ source file")
    flags = parser.add_argument(
        "flags", nargs=argparse.REMAINDER, metavar="clang flags", help="such as -I, -D and -mtune"
    )
    flags.required = False
    parser.add_argument(
        "-p",
        dest="project",
        nargs=argparse.REMAINDER,
        help="a compile_commands.json or its directory, and then any paths and flags",
    )
    parser.add_argument("--json", action="store_true", help="print every remark as JSON")
    parser.add_argument(
        "--baseline", metavar="B", help=f"what to add to the ISA: {', '.join(BASELINE_NAMES)}"
    )
    parser.add_argument("--ext", metavar="E", help=EXT_HELP)
    add_jobs(parser)
    parser.set_defaults(refuse=parser.error)


def execute(args: argparse.Namespace) -> int:
    words = [*(args.project or []), *([] if args.file is None else [args.file]), *args.flags]
    words = _take_own_options(words, args)
    jobs = workers(args)
    if not words:
        args.refuse("give a source file, or -p and a compilation database")
    first, rest = Path(words[0]), words[1:]
    setting = Setting(
        None if args.baseline is None else require_known("baseline", args.baseline, BASELINE_NAMES),
        None if args.ext is None else choose_ext(args.ext),
    )
    if args.project is None:
        if "-p" in rest:
            args.refuse("-p and its database come before the file")
        remarks = collect_remarks(first, after_separator(rest), setting=setting)
        project = Project([Unit(first, remarks)], [])
        files = [first]
    else:
        paths = [Path(word) for word in takewhile(lambda word: word[:1] != "-", rest)]
        flags = after_separator(rest[len(paths) :])
        project = compile_project(entries_for(first, paths), flags, jobs, setting)
        files = paths if all(path.is_file() for path in paths) else []

    if project.left_out:
        print(
            f"note: compiled without {', '.join(project.left_out)}, "
            "which this clang lacks or cannot combine with XCrypt",
            file=sys.stderr,
        )
    errors = [unit.error for unit in project.units if unit.error]
    for error in errors:
        print_error(_abridge(error))
    if args.json:
        print(json.dumps(_as_record(project)))
    elif not files or (not project.remarks and (errors or project.skipped)):
        print(format_summary(project))
    elif project.remarks:
        print(format_remarks(project.remarks))
    else:
        print(
            f"{', '.join(map(str, files))}: no cipher idiom was found.\n"
            "The passes run from -O1 up, and see only the functions that are compiled: "
            "not unused static ones."
        )
    return 1 if errors else 0


def _take_own_options(words: list[str], args: argparse.Namespace) -> list[str]:
    """They may come among the paths and clang's flags, where argparse does not look."""
    others = []
    rest = iter(words)
    for word in rest:
        if word == "--json":
            args.json = True
        elif word in ("-j", "--jobs"):
            args.jobs = next(rest, None) or args.refuse(f"{word} needs a number")
        elif joined := re.fullmatch(r"(?:-j|--jobs=)(.+)", word):
            args.jobs = joined[1]
        elif own := re.fullmatch(r"--(baseline|ext)(?:=(.*))?", word):
            value = own[2] or next(rest, None) or args.refuse(f"--{own[1]} needs a value")
            setattr(args, own[1], value)
        else:
            others.append(word)
    return others


def _abridge(error: str) -> str:
    """One missing header can fail a thousand files."""
    lines = error.splitlines()
    if len(lines) <= _MOST_DIAGNOSTIC_LINES:
        return error
    first = next((line for line in lines[1:] if "error: " in line), lines[1])
    return f"{lines[0]}\n{first}\n(--json has the rest)"


def _as_record(project: Project) -> dict[str, object]:
    def describe(remark: Remark, count: int) -> dict[str, object]:
        return {
            "kind": remark.label,
            "idiom": remark.idiom,
            "function": remark.function,
            "file": remark.location and remark.location.file,
            "line": remark.location and remark.location.line,
            "message": remark.message,
            "count": count,
        }

    return {
        "version": _JSON_VERSION,
        **{label: tally(project.remarks, kind) for kind, label in LABELS.items()},
        "files": [
            {
                "file": str(unit.file),
                "error": unit.error,
                "remarks": [describe(*each) for each in Counter(unit.remarks).items()],
            }
            for unit in project.units
        ],
        "skipped": [str(file) for file in project.skipped],
    }
