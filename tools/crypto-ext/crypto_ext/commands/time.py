"""Count the instructions and cycles that a program takes on a modelled core.

The program runs under QEMU, and the instructions that it executes go through llvm-mca's pipeline
with their real memory addresses. The exit status is the program's.

example:
  crypto-ext time --mcpu cx-4w --function aes_cbc_encrypt -- ./aes input.bin
"""

import argparse
import json
import sys
from collections.abc import Sequence

from ..cores.cores import Core
from ..errors import Error
from ..running import timing
from ..support.columns import format_columns
from .options import add_program, choose_cores, program_and_arguments

USAGE = "%(prog)s [-h] --mcpu C [--function F] [--warmup N] [--json] -- PROGRAM [ARGS...]"

_PARTS = {
    **{name: (f"{name}_accesses", f"{name}_misses") for name in ("l1i", "l1d", "l2", "tlb")},
    "predictor": ("branches", "mispredictions"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mcpu",
        metavar="C",
        required=True,
        action="append",
        help="a core, such as cx-4w, or a core file; without --json, also a comma list or 'all'",
    )
    add_scope(parser)
    parser.add_argument(
        "--json",
        action="store_true",
        help='print {"instructions": N, "cycles": N, ...}; the program\'s output goes to stderr',
    )
    add_program(parser)


def add_scope(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--function", metavar="F", help="count only the calls of F, with all that they call"
    )
    parser.add_argument(
        "--warmup", metavar="N", type=int, default=0, help="leave out the first N calls of F"
    )


def check_scope(args: argparse.Namespace) -> None:
    if args.warmup < 0 or (args.warmup and not args.function):
        raise Error("--warmup takes a number of calls, and needs --function")


def execute(args: argparse.Namespace) -> int:
    cores = choose_cores(args.mcpu)
    if args.json and len(cores) > 1:
        raise Error("--json takes one core")
    run = run_program(args, cores, args.json)
    if args.json:
        print(json.dumps(run.timings[cores[0].name].as_record()))
    else:
        _print_table(run, args.function)
        _print_events(run)
    return exit_status(run.returncode)


def run_program(
    args: argparse.Namespace, cores: Sequence[Core], to_stderr: bool
) -> timing.TimedRun:
    """With `to_stderr`, the program leaves standard output to the result."""
    check_scope(args)
    return timing.time_program(
        *program_and_arguments(args),
        cores,
        args.function,
        warmup_calls=args.warmup,
        stdout=sys.stderr.fileno() if to_stderr else None,
    )


def exit_status(returncode: int) -> int:
    if returncode != 0:
        print(f"crypto-ext: the program exited with status {returncode}", file=sys.stderr)
    return returncode


def _print_table(run: timing.TimedRun, function: str | None) -> None:
    if function:
        print(f"{function}: {run.calls:,} call{'' if run.calls == 1 else 's'}")
    rows = [["core", "instructions", "cycles", "IPC"]]
    for core, t in run.timings.items():
        rows.append(
            [core, f"{t.instructions:,}", f"{t.cycles:,}", f"{t.instructions / t.cycles:.2f}"]
        )
    print("\n".join(format_columns(rows, "<>>>")))


def _print_events(run: timing.TimedRun) -> None:
    rows = [["core", "part", "uses", "misses", "hit rate"]]
    for core, t in run.timings.items():
        for part, (uses_field, misses_field) in _PARTS.items():
            if uses_field in t.events:
                uses, misses = t.events[uses_field], t.events[misses_field]
                rate = f"{1 - misses / uses:.2%}" if uses else ""
                rows.append([core, part, f"{uses:,}", f"{misses:,}", rate])
        if "fused_pairs" in t.events:
            rows.append([core, "multiply_pairs", f"{t.events['fused_pairs']:,}", "", ""])
    if len(rows) > 1:
        print("", *format_columns(rows, "<<>>>"), sep="\n")
