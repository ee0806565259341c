"""Compare a file's hot loop with and without -mcrypto-ext in llvm-mca.

Nothing is run: the hot loop is the one with the most instructions, weighted by nesting, in the
function or in what it calls within the file. With no such loop, it is the function's body.
llvm-mca assumes that loads never depend on stores, and the code around the loop is left out;
'crypto-ext time' and 'crypto-ext bench' count both.

example:
  crypto-ext mca aes.c --function aes_cbc_encrypt --mcpu cx-1w -I include
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..cores.cores import built_in
from ..mca.compare import Comparison, Side, compare
from ..mca.regions import Region
from ..support.columns import format_columns
from ..target import BASELINES, XLENS, Target
from .shared.options import EXT_HELP, add_cflags, cflags, choose, choose_ext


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
        "--baseline", choices=BASELINES, default="rotates", help="the ISA (default: rotates)"
    )
    parser.add_argument("--ext", metavar="E", default="full", help=EXT_HELP)
    parser.add_argument("-I", metavar="DIR", action="append", default=[], help="as for clang")
    parser.add_argument("-D", metavar="MACRO", action="append", default=[], help="as for clang")
    add_cflags(parser)
    parser.add_argument("--report", action="store_true", help="add llvm-mca's own two reports")


def execute(args: argparse.Namespace) -> int:
    ext = choose_ext(args.ext)
    flags = [*(f"-I{path}" for path in args.I), *(f"-D{macro}" for macro in args.D), *cflags(args)]
    for index, core in enumerate(choose("core", args.mcpu or ["cx-4w"], built_in())):
        target = Target(args.xlen, args.baseline, core, ext)
        comparison = compare(args.file, args.function, target, flags)
        if index:
            print()
        print("\n".join(_summary(comparison, target)))
        if args.report:
            print(f"\n=== baseline ===\n{comparison.baseline.throughput.report}", end="")
            print(f"\n=== extended ===\n{comparison.extended.throughput.report}", end="")
    return 0


def _summary(comparison: Comparison, target: Target) -> Iterator[str]:
    readable = comparison.readable
    yield f"{readable[comparison.function]} on {target.core}, RV{target.xlen}"
    yield ""
    baseline = _column(comparison.baseline, comparison)
    extended = _column(comparison.extended, comparison)
    rows = [["", target.baseline, f"-mcrypto-ext={target.ext}"]]
    rows += [[name, baseline[name], extended[name]] for name in baseline]
    yield from format_columns(rows, "<<<")
    yield ""
    yield _verdict(comparison)

    regions = comparison.baseline.region, comparison.extended.region
    if any(region.has_other_paths for region in regions):
        yield "Of the paths through its branches, the one that does the most work is counted."
    if any(region.has_inner_loops for region in regions):
        yield "The loops inside it are left out."
    if callees := dict.fromkeys(readable[c] for region in regions for c in region.callees):
        yield f"Its calls are left out: {', '.join(callees)}."
    if comparison.alternatives:
        yield f"Others for --function: {', '.join(readable[n] for n in comparison.alternatives)}."


def _column(side: Side, comparison: Comparison) -> dict[str, str]:
    region, throughput = side.region, side.throughput
    what = f"loop at depth {region.depth}" if region.depth else "function body"
    if region.function != comparison.function:
        what += f" of {comparison.readable[region.function]}"
    count = len(region.instructions)
    return {
        "region": what,
        "source": _source_range(region),
        "instructions": str(count),
        "cx instructions": str(sum(i.mnemonic.startswith("cx.") for i in region.instructions)),
        "cycles per pass": f"{throughput.cycles:.1f}",
        "resource bound": f"{throughput.resource_bound:.1f}",
        "IPC": f"{count / throughput.cycles:.2f}",
        "bottleneck": throughput.bottleneck,
    }


def _source_range(region: Region) -> str:
    files = Counter(position.file for position in region.positions)
    if not files:
        return "-"
    file = max(sorted(files), key=files.__getitem__)
    lines = [position.line for position in region.positions if position.file == file]
    span = "-".join(str(line) for line in sorted({min(lines), max(lines)}))
    return f"{Path(file).name}:{span}"


def _verdict(comparison: Comparison) -> str:
    baseline, extended = comparison.baseline.region, comparison.extended.region
    if comparison.speedup is None:
        return "No speedup is given: the two builds nest their loops differently. Use 'time'."
    if not baseline.depth:
        basis = "one call, from an empty pipeline"
    elif comparison.work_ratio == 1:
        basis = "one iteration of each loop, in steady state"
    else:
        basis = (
            "equal work in steady state; the loops are unrolled differently, "
            f"with strides of {baseline.stride} and {extended.stride}"
        )
    return f"Speedup {comparison.speedup:.2f}x, comparing {basis}."
