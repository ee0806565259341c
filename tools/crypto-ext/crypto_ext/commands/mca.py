"""Compare a file's hot loop with and without -mcrypto-ext in llvm-mca.

Nothing is run. The region is the loop in which a long call spends its time, or else the function's
body, with its inner loops and its calls within the file. Where the flag makes several versions of
it, the compiler says which one runs in steady state. If the trip count of an inner loop is unknown,
the speedup is a range. llvm-mca assumes that loads never depend on stores; 'crypto-ext time' and
'crypto-ext bench' do not.

examples:
  crypto-ext mca aes.c --function aes_cbc_encrypt --mcpu cx-1w -I include
  crypto-ext mca aes.c --ext zkn
"""

import argparse
from pathlib import Path

from ..cores.cores import built_in
from ..errors import Error
from ..mca.compare import compare
from ..mca.text import format_comparison
from ..target import BASELINE_NAMES, VECTOR_CORE, XLENS, Target, find_mismatch, needs_vector_core
from .shared.options import BASELINE_HELP, EXT_HELP, add_cflags, cflags, choose, choose_ext


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.c", type=Path, help="a C or C++ source file")
    parser.add_argument(
        "--function",
        metavar="F",
        help="default: the heaviest whose name suggests neither key setup nor decryption",
    )
    parser.add_argument(
        "--mcpu", metavar="C,...", action="append", help="built-in cores (default: cx-4w)"
    )
    parser.add_argument("--xlen", type=int, choices=XLENS, default=64, help="default: 64")
    parser.add_argument(
        "--baseline", metavar="B", choices=BASELINE_NAMES, default="rotates", help=BASELINE_HELP
    )
    parser.add_argument("--ext", metavar="E", default="full", help=EXT_HELP)
    parser.add_argument("-I", metavar="DIR", action="append", default=[], help="as for clang")
    parser.add_argument("-D", metavar="MACRO", action="append", default=[], help="as for clang")
    add_cflags(parser)
    parser.add_argument("--report", action="store_true", help="add llvm-mca's own two reports")


def execute(args: argparse.Namespace) -> int:
    ext = choose_ext(args.ext)
    flags = [*(f"-I{path}" for path in args.I), *(f"-D{macro}" for macro in args.D), *cflags(args)]
    default = VECTOR_CORE if needs_vector_core(args.baseline, ext) else "cx-4w"
    cores = choose("core", args.mcpu or [default], built_in())
    for core in cores:
        if mismatch := find_mismatch(args.baseline, ext, core):
            raise Error(mismatch)
    for index, core in enumerate(cores):
        target = Target(args.xlen, args.baseline, core, ext)
        comparison = compare(args.file, args.function, target, flags)
        if index:
            print()
        print(format_comparison(comparison, target, flags))
        if args.report:
            print(f"\n=== baseline ===\n{comparison.baseline.throughput.report}", end="")
            print(f"\n=== extended ===\n{comparison.extended.throughput.report}", end="")
    return 0
