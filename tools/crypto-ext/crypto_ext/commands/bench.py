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
import json
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..bench import chart, report
from ..bench.algorithms import BURKE_CIPHERS, MAX_BYTES, Kind, standard_algorithms
from ..bench.measure import Results, measure
from ..bench.plan import Plan, Selection, make_plan
from ..bench.suite import Suite, load_suite, shipped_suites
from ..cores import cores
from ..errors import Error
from ..support.columns import format_csv
from ..support.files import write_whole
from ..support.parallel import processors
from ..target import BASELINES, PROFILES, VECTOR_BITS, XLENS, require_known
from .options import (
    EXT_HELP,
    add_cflags,
    cflags,
    choose,
    choose_cores,
    choose_exts,
    split_list,
    split_paths,
)

_DEFAULT_SUITES = ["kernels,libtomcrypt"]
_NAMES_PER_FAILURE = 4
STDOUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_argument_group("what to measure")

    what.add_argument(
        "--mcpu",
        metavar="C,...",
        action="append",
        help="cores or core files to tune for and time on (default: cx-1w,cx-4w)",
    )
    add_selection(what)

    output = parser.add_argument_group("output")
    add_row_formats(output)
    output.add_argument("--chart", type=Path, metavar="FILE", help="also draw a .svg, .png or .pdf")
    output.add_argument(
        "--keep", type=Path, metavar="DIR", help="copy the programs and their inputs to DIR"
    )


def add_selection(what: argparse._ActionsContainer) -> list[argparse.Action]:
    """Adds the options that `selection` and `workers` read, and returns them."""
    options = []

    def add(*names: str, **settings: Any) -> None:
        options.append(what.add_argument(*names, **settings))

    def add_list(option: str, metavar: str, text: str) -> None:
        add(option, metavar=f"{metavar},...", action="append", help=text)

    add_list("--suite", "S", f"{', '.join(shipped_suites())}, or the folder of your own suite")
    add_list(
        "--kernel",
        "K",
        f"{', '.join(standard_algorithms())}, or burke for that paper's eight "
        "(default: all that --suite has)",
    )
    add_list("--xlen", "N", "32, 64, or 128 for the vector forms on cx-1w-128 (default: 64)")
    add_list(
        "--baseline", "B", f"the ISA of both builds: {', '.join(BASELINES)} (default: rotates)"
    )
    add("--baseline-mcpu", metavar="C", help="tune and time the baseline on this core or core file")
    add_list("--ext", "E", f"{EXT_HELP}; each profile gets its own rows")
    add_list("--bytes", "N", f"session length, up to {MAX_BYTES} (default: 4096)")
    add("--decrypt", action="store_true", help="time decryption")
    options.append(add_cflags(what))
    add("-j", "--jobs", metavar="N", help="jobs at a time (default: one per processor)")
    return options


def add_row_formats(output: argparse._ActionsContainer) -> None:
    output.add_argument("--json", action="store_true", help='print {"rows": [...]}, not a table')
    output.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write CSV; - prints it, not a table"
    )


def execute(args: argparse.Namespace) -> int:
    default_cores = "cx-1w" if _word_sizes(args) == [VECTOR_BITS] else "cx-1w,cx-4w"
    plan = make_plan(selection(args, choose_cores(args.mcpu or [default_cores]), _DEFAULT_SUITES))
    jobs = workers(args)
    _check_outputs(args)

    results = measure(plan.comparisons, cflags(args), jobs, args.keep)

    if results.rows and args.chart:
        write_whole(args.chart, chart.as_chart(results.rows, _format_of(args.chart)))
    output_rows(args, [*map(report.as_record, results.rows)], report.as_table(results.rows))
    return report_problems(plan, results)


def output_rows(args: argparse.Namespace, records: Sequence[dict[str, Any]], table: str) -> None:
    """Prints, and writes, what the options of `add_row_formats` ask for."""
    as_csv = format_csv([record | _speedup(record) for record in records])
    if records and args.csv not in (None, STDOUT):
        write_whole(args.csv, as_csv.encode(errors="replace"))
    if args.json:
        print(json.dumps({"rows": records}, indent=2), flush=True)
    else:
        print(as_csv if args.csv == STDOUT else table, end="", flush=True)


def _speedup(record: dict[str, Any]) -> dict[str, str]:
    if "baseline_cycles" not in record:
        return {}
    return {"speedup": f"{record['baseline_cycles'] / record['cycles']:.4f}"}


def report_problems(plan: Plan, results: Results) -> int:
    """Returns the exit status."""
    for omission in plan.omissions:
        print(f"crypto-ext: note: {omission}", file=sys.stderr)
    for reason, names in results.failures.items():
        rest = len(names) - _NAMES_PER_FAILURE
        programs = ", ".join(names[:_NAMES_PER_FAILURE]) + (f" and {rest} more" if rest > 0 else "")
        print(f"crypto-ext: error: {programs}: {reason}", file=sys.stderr)
    return 1 if results.failures else 0


def workers(args: argparse.Namespace) -> int:
    return whole_number("--jobs", args.jobs, 1024) if args.jobs else processors()


def _word_sizes(args: argparse.Namespace) -> list[int]:
    valid = [str(n) for n in (*XLENS, VECTOR_BITS)]
    return [int(n) for n in choose("--xlen", args.xlen or ["64"], valid)]


def selection(
    args: argparse.Namespace, machines: Sequence[cores.Core], default_suites: list[str]
) -> Selection:
    suites = choose_suites(args.suite or default_suites)
    return Selection(
        suites=suites,
        kernels=choose_kernels(args.kernel or (["all"] if args.suite else ["burke"]), suites),
        cores=machines,
        xlens=_word_sizes(args),
        baselines=choose("baseline", args.baseline or ["rotates"], list(BASELINES)),
        exts=[
            ext
            for value in args.ext or ["full"]
            for ext in (PROFILES if value == "all" else choose_exts(value))
        ],
        sizes=[whole_number("--bytes", n, MAX_BYTES) for n in split_list(args.bytes or ["4096"])],
        baseline_core=args.baseline_mcpu and cores.load(args.baseline_mcpu),
        decrypt=args.decrypt,
    )


def _cipher_suites() -> list[Suite]:
    """A public-key operation takes as long as a hundred sessions, so those must be named."""
    return [
        suite
        for suite in map(load_suite, shipped_suites())
        if all(kernel.algorithm.kind is not Kind.OPERATION for kernel in suite.kernels.values())
    ]


def choose_suites(values: list[str]) -> list[Suite]:
    chosen = []
    for word in split_paths(values):
        chosen += _cipher_suites() if word == "all" else [load_suite(word)]
    suites = list(dict.fromkeys(chosen))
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


def check_row_formats(args: argparse.Namespace) -> None:
    """Finds a bad output path before the measuring, not after."""
    if args.json and args.csv == STDOUT:
        raise Error("--json and --csv - cannot share standard output")
    if args.csv not in (None, STDOUT):
        _check_writable(args.csv)


def _check_outputs(args: argparse.Namespace) -> None:
    if args.chart:
        _format_of(args.chart)
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    check_row_formats(args)
    if args.chart:
        _check_writable(args.chart)


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise Error(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise Error(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Error(f"cannot write {path}: permission denied")
