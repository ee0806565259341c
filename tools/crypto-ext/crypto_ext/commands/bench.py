"""Build ciphers with and without -mcrypto-ext, check their output, and print the speedups.

Both builds have the same source, -O2, -mtune and misaligned loads. The work is one session (CBC
for block ciphers) in steady state, key setup apart. A row whose output is wrong is reported as an
error, and the exit status is then 1. With no option: the eight ciphers of Burke's paper, from the
suites kernels and libtomcrypt, on cx-1w and cx-4w.

Lists are comma-separated, and 'all' stands for every value.

examples:
  crypto-ext bench --suite all --kernel aes128 --xlen 32,64
  crypto-ext bench --suite hand --kernel burke --ext burke --mcpu cx-4w --baseline-mcpu cx-4w-base
  crypto-ext bench --suite ./my-cipher --bytes 16,256,4096 --chart speedup.svg
"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from .. import timing
from ..bench import chart, report
from ..bench.algorithms import BURKE_CIPHERS, MAX_BYTES, standard_algorithms
from ..bench.measure import measure
from ..bench.plan import Selection, make_plan
from ..bench.suite import Suite, load_suite, shipped_suites
from ..errors import Error
from ..files import write_whole
from ..parallel import processors
from ..target import BASELINES, PROFILES, XLENS, require_known
from .options import EXT_HELP, add_cflags, cflags, choose, choose_exts, split_list

_DEFAULT_SUITES = ["kernels,libtomcrypt"]
_NAMES_PER_FAILURE = 4
_STDOUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_argument_group("what to measure")

    def add_list(option: str, metavar: str, text: str) -> None:
        what.add_argument(option, metavar=f"{metavar},...", action="append", help=text)

    add_list("--suite", "S", f"{', '.join(shipped_suites())}, or the folder of your own suite")
    add_list(
        "--kernel",
        "K",
        f"{', '.join(standard_algorithms())}, or burke for that paper's eight "
        "(default: all that --suite has)",
    )
    add_list("--mcpu", "C", "cores to tune for and time on (default: cx-1w,cx-4w)")
    add_list("--xlen", "N", "32 or 64 (default: 64)")
    add_list(
        "--baseline", "B", f"the ISA of both builds: {', '.join(BASELINES)} (default: rotates)"
    )
    what.add_argument(
        "--baseline-mcpu", metavar="C", help="tune and time the baseline on this core instead"
    )
    add_list("--ext", "E", f"{EXT_HELP}; each profile gets its own rows")
    add_list("--bytes", "N", f"session length, up to {MAX_BYTES} (default: 4096)")
    what.add_argument("--decrypt", action="store_true", help="time decryption")
    add_cflags(parser)

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help='print {"rows": [...]}, not a table')
    output.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write CSV; - prints it, not a table"
    )
    output.add_argument("--chart", type=Path, metavar="FILE", help="also draw a .svg, .png or .pdf")
    output.add_argument(
        "--keep", type=Path, metavar="DIR", help="copy the programs and their inputs to DIR"
    )
    parser.add_argument(
        "-j", "--jobs", metavar="N", help="jobs at a time (default: one per processor)"
    )


def execute(args: argparse.Namespace) -> int:
    plan = make_plan(_selection(args))
    workers = whole_number("--jobs", args.jobs, 1024) if args.jobs else processors()
    _check_outputs(args)

    results = measure(plan.comparisons, cflags(args), workers, args.keep)

    if results.rows and args.csv not in (None, _STDOUT):
        write_whole(args.csv, report.as_csv(results.rows).encode(errors="replace"))
    if results.rows and args.chart:
        write_whole(args.chart, chart.as_chart(results.rows, _format_of(args.chart)))
    shown = report.as_csv if args.csv == _STDOUT else report.as_table
    print((report.as_json if args.json else shown)(results.rows), end="", flush=True)
    for omission in plan.omissions:
        print(f"crypto-ext: note: {omission}", file=sys.stderr)
    for reason, names in results.failures.items():
        rest = len(names) - _NAMES_PER_FAILURE
        programs = ", ".join(names[:_NAMES_PER_FAILURE]) + (f" and {rest} more" if rest > 0 else "")
        print(f"crypto-ext: error: {programs}: {reason}", file=sys.stderr)
    return 1 if results.failures else 0


def _selection(args: argparse.Namespace) -> Selection:
    suites = choose_suites(args.suite or _DEFAULT_SUITES)
    cores = timing.cores()
    return Selection(
        suites=suites,
        kernels=choose_kernels(args.kernel or (["all"] if args.suite else ["burke"]), suites),
        cores=choose("core", args.mcpu or ["cx-1w,cx-4w"], cores),
        xlens=[int(n) for n in choose("--xlen", args.xlen or ["64"], [str(n) for n in XLENS])],
        baselines=choose("baseline", args.baseline or ["rotates"], list(BASELINES)),
        exts=[
            ext
            for value in args.ext or ["full"]
            for ext in (PROFILES if value == "all" else choose_exts(value))
        ],
        sizes=[whole_number("--bytes", n, MAX_BYTES) for n in split_list(args.bytes or ["4096"])],
        baseline_core=args.baseline_mcpu and require_known("core", args.baseline_mcpu, cores),
        decrypt=args.decrypt,
    )


def choose_suites(values: list[str]) -> list[Suite]:
    names = []
    for value in values:
        # A path may have commas of its own.
        for word in [value] if "," in value and Path(value).exists() else split_list([value]):
            names += shipped_suites() if word == "all" else [word]
    suites = list(dict.fromkeys(load_suite(name) for name in names))
    for name, count in Counter(suite.name for suite in suites).items():
        if count > 1:
            raise Error(f"two suites are called {name}; rename the folder of one")
    return suites


def choose_kernels(values: list[str], suites: list[Suite]) -> list[str] | None:
    valid = list(dict.fromkeys([*standard_algorithms(), *(k for s in suites for k in s.kernels)]))
    names: list[str] = []
    for word in split_list(values):
        if word == "all":
            return None
        names += BURKE_CIPHERS if word == "burke" else [require_known("kernel", word, valid)]
    return list(dict.fromkeys(names))


def whole_number(option: str, text: str, most: int) -> int:
    if not (text.isdecimal() and len(text) <= len(str(most)) and 1 <= int(text) <= most):
        raise Error(f"{option} takes a whole number from 1 to {most}, not '{text}'")
    return int(text)


def _format_of(path: Path) -> str:
    return require_known("chart format", path.suffix[1:].lower(), chart.FORMATS)


def _check_outputs(args: argparse.Namespace) -> None:
    """Finds a bad output path before the measuring, not after."""
    if args.json and args.csv == _STDOUT:
        raise Error("--json and --csv - cannot share standard output")
    if args.chart:
        _format_of(args.chart)
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    for path in [path for path in (args.csv, args.chart) if path not in (None, _STDOUT)]:
        if path.is_dir():
            raise Error(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise Error(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise Error(f"cannot write {path}: permission denied")
