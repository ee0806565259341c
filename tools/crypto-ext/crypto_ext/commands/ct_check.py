"""Find the addresses, branches and divisions that depend on secrets.

The program runs several times with different secrets on its standard input, and the source lines
whose memory addresses, branches or operands of divisions differ are printed. A cx.sbox and a
prefetch have an address; a lookup in the on-chip tables has none. With --suite, the ciphers of a
bench suite are built and checked instead. The exit status is 1 if anything differs. A check is not
a proof.

examples:
  clang -O2 -g -mcrypto-ext aes.c main.c -o aes && crypto-ext ct-check --function encrypt ./aes
  crypto-ext ct-check --suite openssl --kernel aes128,chacha20 --cflags=-O3
"""

import argparse
from pathlib import Path

from ..bench.algorithms import MAX_BYTES, Kind
from ..bench.plan import Selection, make_plan
from ..ct_check.ciphers import PARTS, check_ciphers
from ..ct_check.inputs import Secrets, check_generated, check_given
from ..ct_check.program import Input, Leak, Verdict, describe
from ..errors import Error, print_error, print_note
from ..support.files import read_limited
from ..support.words import counted, printable
from ..target import XLENS
from .shared.kernels import baselines, choose_kernels, choose_suites, default_cores, exts
from .shared.options import BASELINE_HELP, EXT_HELP, cflags, choose, choose_cores, whole_number
from .shared.program import add_program, program_and_arguments

USAGE = """%(prog)s [-h] [--function F] [--input FILE]... [OPTION...] -- PROGRAM [ARGS...]
       %(prog)s [-h] --suite S [--kernel K] [--part P] [OPTION...]"""

_MOST_RUNS = 100
_SUITE_OPTIONS = ("kernel", "part", "mcpu", "xlen", "baseline", "ext", "cflags")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("secrets").add_argument
    add("--runs", metavar="N", help=f"how many different secrets, 2 to {_MOST_RUNS} (default: 6)")
    add("--bytes", metavar="N", help="the length of the input or the session (default: 4096)")
    add("--seed", metavar="N", type=int, help="chooses the random secrets (default: 0)")

    add = parser.add_argument_group("a program").add_argument
    add(
        "--function",
        metavar="F",
        action="append",
        help="check the calls of F, with all that they call; may be repeated (default: main)",
    )
    add(
        "--input",
        metavar="FILE",
        type=Path,
        action="append",
        help="one run's standard input, instead of generated secrets; give two or more",
    )
    add_program(parser)

    add = parser.add_argument_group("a suite, built as by bench").add_argument

    def add_list(option: str, metavar: str, text: str) -> None:
        add(option, metavar=f"{metavar},...", action="append", help=text)

    add_list("--suite", "S", "shipped suites, or folders of your own")
    add_list("--kernel", "K", "default: all that the suite has")
    add_list("--part", "P", f"{', '.join(PARTS)} (default: all)")
    add_list("--mcpu", "C", "cores or core files to tune for (default: cx-4w)")
    add_list("--xlen", "N", "32 or 64 (default: 64)")
    add_list("--baseline", "B", BASELINE_HELP)
    add_list("--ext", "E", EXT_HELP)
    add("--cflags", metavar="FLAGS", default="", help="more flags: --cflags=-mno-crypto-ext")


def execute(args: argparse.Namespace) -> int:
    if args.suite:
        _refuse(args, ["function", "input"], "is for a program, not --suite")
        if args.command:
            raise Error(f"give either --suite or a program, not both ('{args.command[0]}')")
        return _check_suites(args)
    _refuse(args, list(_SUITE_OPTIONS), "needs --suite")
    program, arguments = program_and_arguments(args)
    functions = args.function or ["main"]
    if args.input:
        verdict = check_given(program, arguments, functions, _inputs(args))
    else:
        secrets = Secrets(_runs(args), _size(args), args.seed or 0)
        verdict = check_generated(program, arguments, functions, secrets)
    _print(", ".join(functions), verdict)
    if any(not leak.place.file and not leak.caller for leak in verdict.leaks):
        print_note("compile with -g to see source lines")
    return 1 if verdict.leaks else 0


def _refuse(args: argparse.Namespace, options: list[str], why: str) -> None:
    for option in options:
        if getattr(args, option) not in (None, ""):
            raise Error(f"--{option} {why}")


def _runs(args: argparse.Namespace) -> int:
    runs = whole_number("--runs", "6" if args.runs is None else args.runs, _MOST_RUNS)
    if runs == 1:
        raise Error("--runs must be at least 2, to have something to compare")
    return runs


def _size(args: argparse.Namespace) -> int:
    return whole_number("--bytes", "4096" if args.bytes is None else args.bytes, MAX_BYTES)


def _inputs(args: argparse.Namespace) -> list[Input]:
    _refuse(args, ["runs", "bytes", "seed"], "is for generated secrets, not --input")
    inputs = [Input(str(path), read_limited(path, MAX_BYTES)) for path in args.input]
    if len({secret.data for secret in inputs}) < 2 or len(inputs) > _MOST_RUNS:
        raise Error(f"--input must name 2 to {_MOST_RUNS} files, with different contents")
    return inputs


def _check_suites(args: argparse.Namespace) -> int:
    suites, size, runs = choose_suites(args.suite), _size(args), _runs(args)
    parts = choose("part", args.part or ["all"], PARTS)
    plan = make_plan(
        Selection(
            suites=suites,
            kernels=choose_kernels(args.kernel or ["all"], suites),
            cores=choose_cores(args.mcpu or default_cores(args, "cx-4w")),
            xlens=[int(n) for n in choose("--xlen", args.xlen or ["64"], [str(n) for n in XLENS])],
            baselines=baselines(args),
            exts=exts(args),
            sizes=[size],
        )
    )
    builds = [c.extended for c in plan.comparisons if c.algorithm.kind is not Kind.OPERATION]
    if len(builds) < len(plan.comparisons):
        reason = "random bytes are no keys for operations; check those as programs, with --input"
        if not builds:
            raise Error(f"nothing to check: {reason}")
        plan.omissions.append(reason)
    verdicts = check_ciphers(builds, parts, Secrets(runs, size, args.seed or 0), cflags(args))
    for (build, part), verdict in verdicts.items():
        if isinstance(verdict, Error):
            print_error(f"{build.name} {part}: {verdict}")
        else:
            _print(f"{build.name} {part}", verdict)
    for omission in plan.omissions:
        print_note(omission)
    return int(any(isinstance(v, Error) or v.leaks for v in verdicts.values()))


def _print(subject: str, verdict: Verdict) -> None:
    outcome = f"FAIL, {counted(len(verdict.leaks), 'difference')}" if verdict.leaks else "pass"
    length = counted(verdict.instructions, "instruction")
    print(f"{printable(subject)}: {outcome} ({len(verdict.read)} runs of {length})")
    for leak in verdict.leaks:
        print(f"  {printable(_format(leak))}")


def _format(leak: Leak) -> str:
    place = leak.place
    position = f"{place.file}:{place.line}: " if place.file else ""
    function = place.function if place.file else describe(place)
    caller = f", called from {describe(leak.caller)}" if leak.caller else ""
    instructions = f"{counted(leak.instructions, 'instruction')}: {', '.join(leak.mnemonics)}"
    return f"{position}secret-dependent {leak.kind} in {function}{caller} ({instructions})"
