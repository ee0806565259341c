"""Show where a program's cycles go, and why.

One run gives the cycles by function and source line, the operation mix, the lookup tables, the
bottlenecks, cache and branch prediction rates, and how predictable the results are. The exit status
is the program's.

example:
  crypto-ext profile --function aes_cbc_encrypt --blocks 256 -- ./aes input.bin
"""

import argparse
import json
import sys
from dataclasses import asdict

from ..errors import Error
from ..profile.measure import profile_program
from ..profile.text import format_profile
from .shared.options import choose_cores, whole_number
from .shared.program import add_program, program_and_arguments
from .shared.timed import add_json, add_scope, check_scope, exit_status

USAGE = "%(prog)s [-h] [--mcpu C] [--function F] [--json] [OPTION...] -- PROGRAM [ARGS...]"

_JSON_VERSION = 1
_LARGEST_COUNT = 10**12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mcpu", metavar="C", action="append", help="a core or a core file (default: cx-4w)"
    )
    add_scope(parser)
    parser.add_argument(
        "--blocks",
        metavar="N",
        help="how many blocks the counted code processes in all, to get figures per block",
    )
    parser.add_argument(
        "--top", metavar="N", default="10", help="the rows of each list to show (default: 10)"
    )
    parser.add_argument(
        "--no-bottlenecks",
        dest="bottlenecks",
        action="store_false",
        help="leave out bottlenecks and ILP, which take most of the time",
    )
    add_json(parser, "the whole profile as JSON")
    add_program(parser)


def execute(args: argparse.Namespace) -> int:
    core, *more = choose_cores(args.mcpu or ["cx-4w"])
    if more:
        raise Error("profile takes one core; 'crypto-ext time' compares several")
    check_scope(args)
    top = whole_number("--top", args.top, _LARGEST_COUNT)
    blocks = None if args.blocks is None else whole_number("--blocks", args.blocks, _LARGEST_COUNT)
    profile = profile_program(
        *program_and_arguments(args),
        core,
        args.function,
        warmup_calls=args.warmup,
        bottlenecks=args.bottlenecks,
        stdout=sys.stderr.fileno() if args.json else None,
    )
    if args.json:
        derived = {"cpi": profile.cpi, "ipc": profile.ipc, "ilp": profile.ilp, "blocks": blocks}
        print(json.dumps({"version": _JSON_VERSION, **asdict(profile), **derived}))
    else:
        print(format_profile(profile, top, blocks))
    return exit_status(profile.returncode)
