"""Prints measured rows as a table, JSON or CSV, and says which are missing."""

import argparse
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...bench.measure import Results
from ...bench.plan import Plan
from ...errors import Error, print_error, print_note
from ...support.columns import format_csv
from ...support.files import write_whole

STDOUT = Path("-")
_NAMES_PER_FAILURE = 4


def add_row_formats(output: argparse._ActionsContainer) -> None:
    output.add_argument("--json", action="store_true", help='print {"rows": [...]}, not a table')
    output.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write CSV; - prints it, not a table"
    )


def check_row_formats(args: argparse.Namespace) -> None:
    """Finds a bad output path before the measuring, not after."""
    if args.json and args.csv == STDOUT:
        raise Error("--json and --csv - cannot share standard output")
    if args.csv not in (None, STDOUT):
        check_writable(args.csv)


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise Error(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise Error(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Error(f"cannot write {path}: permission denied")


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
        print_note(omission)
    for reason, names in results.failures.items():
        rest = len(names) - _NAMES_PER_FAILURE
        programs = ", ".join(names[:_NAMES_PER_FAILURE]) + (f" and {rest} more" if rest > 0 else "")
        print_error(f"{programs}: {reason}")
    return 1 if results.failures else 0
