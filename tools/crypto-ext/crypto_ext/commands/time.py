"""Count the instructions and cycles that a program takes on a modelled core.

The program runs under QEMU, and the instructions that it executes go through llvm-mca's pipeline
with their real memory addresses. The exit status is the program's.

example:
  crypto-ext time --mcpu cx-4w --function aes_cbc_encrypt -- ./aes input.bin
"""

import argparse
import json
import sys

from .. import timing
from ..columns import format_columns
from ..errors import Error
from .options import add_program, choose, program_and_arguments

USAGE = "%(prog)s [-h] --mcpu C [--function F] [--warmup N] [--json] -- PROGRAM [ARGS...]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mcpu",
        metavar="C",
        required=True,
        action="append",
        help="the core, such as cx-1w or cx-4w; without --json, also a comma list or 'all'",
    )
    parser.add_argument(
        "--function", metavar="F", help="count only the calls of F, with all that they call"
    )
    parser.add_argument(
        "--warmup", metavar="N", type=int, default=0, help="leave out the first N calls of F"
    )
    parser.add_argument(
        "--json",
        action="store_true",
        help='print only {"instructions": N, "cycles": N}; the program\'s output goes to stderr',
    )
    add_program(parser)


def execute(args: argparse.Namespace) -> int:
    cores = choose("core", args.mcpu, timing.cores())
    if args.json and len(cores) > 1:
        raise Error("--json takes one core")
    if args.warmup < 0 or (args.warmup and not args.function):
        raise Error("--warmup takes a number of calls, and needs --function")
    run = timing.time_program(
        *program_and_arguments(args),
        cores,
        args.function,
        warmup_calls=args.warmup,
        stdout=sys.stderr.fileno() if args.json else None,
    )
    if args.json:
        result = run.timings[cores[0]]
        print(json.dumps({"instructions": result.instructions, "cycles": result.cycles}))
    else:
        _print_table(run, args.function)
    if run.returncode != 0:
        print(f"crypto-ext: the program exited with status {run.returncode}", file=sys.stderr)
    return run.returncode


def _print_table(run: timing.TimedRun, function: str | None) -> None:
    if function:
        print(f"{function}: {run.calls:,} call{'' if run.calls == 1 else 's'}")
    rows = [["core", "instructions", "cycles", "IPC"]]
    for core, t in run.timings.items():
        rows.append(
            [core, f"{t.instructions:,}", f"{t.cycles:,}", f"{t.instructions / t.cycles:.2f}"]
        )
    print("\n".join(format_columns(rows, "<>>>")))
