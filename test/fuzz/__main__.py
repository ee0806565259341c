"""Compares generated code, built with -mcrypto-ext, with a native build.

examples:
  python3 test/fuzz --seed 1000 --programs 50
  python3 test/fuzz --kind csmith --programs 1000
  python3 test/fuzz --seed 7 --programs 1 --only 12 --flags='-O2 -mcrypto-ext' --keep out
"""

import argparse
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

_TEST = Path(__file__).resolve().parent.parent
sys.path[:1] = map(str, [_TEST, _TEST.parent / "tools/crypto-ext", _TEST.parent / "kernels/tables"])

from crypto_ext.errors import Error  # noqa: E402
from fuzz.campaign import check_program, drawn_flags, generate_programs  # noqa: E402
from fuzz.kinds import KINDS  # noqa: E402
from fuzz.program import Findings  # noqa: E402


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def numbers(text: str) -> list[int]:
    return sorted({positive(word) for word in text.split(",")})


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 test/fuzz",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--kind", choices=KINDS, default="c", help="of program (default: c)")
    add("--seed", type=int, default=0, help="the first program's seed (default: 0)")
    add("--programs", type=positive, default=10, help="how many (default: 10)")
    add("--functions", type=positive, default=50, help="in each program (default: 50)")
    add("--builds", type=positive, help="sets of flags for each program (default: 2; csmith: 1)")
    add("--only", type=numbers, metavar="N,...", help="generate just these functions")
    add("--flags", type=shlex.split, help="build once, with these flags")
    add("--keep", type=Path, metavar="DIR", help="leave the last program there")
    return parser.parse_args()


def _fuzz(args: argparse.Namespace, folder: Path, findings: Findings) -> None:
    functions = args.only or range(1, args.functions + 1)
    for program in generate_programs(args.kind, args.seed, args.programs, functions, folder):
        known = len(findings.failures)
        flag_lists = [args.flags] if args.flags else drawn_flags(program, args.builds)
        check_program(program, flag_lists, findings)
        for failure in findings.failures[known:]:
            print(failure, flush=True)


def _print_counts(title: str, counts: Counter[str]) -> None:
    print(f"\n{title}:")
    for message, count in sorted(counts.items()):
        print(f"{count:9}  {message}")


def _print_summary(findings: Findings) -> None:
    _print_counts("Rewrites", findings.selected)
    _print_counts("Other counts", findings.counted)
    _print_counts("Left alone", findings.missed)
    functions = f"{findings.functions} functions, " if findings.functions else ""
    print(
        f"\n{findings.programs} programs, {functions}{findings.builds} builds, "
        f"{len(findings.failures)} failures"
    )


def main() -> int:
    args, findings = _parse(), Findings()
    try:
        with tempfile.TemporaryDirectory(prefix="crypto-ext-fuzz-") as scratch:
            folder = (args.keep or Path(scratch)).absolute()
            folder.mkdir(parents=True, exist_ok=True)
            _fuzz(args, folder, findings)
        _print_summary(findings)
    except (Error, OSError) as error:
        print(f"fuzz: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("fuzz: interrupted", file=sys.stderr)
        return 130
    return 1 if findings.failures else 0


if __name__ == "__main__":
    sys.exit(main())
