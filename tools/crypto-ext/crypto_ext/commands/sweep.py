"""Time a program, or bench's kernels, on variants of a core.

Each --vary gives a key of a core file ('crypto-ext cores cx-4w' shows them) and its values: a comma
list of values and of ranges such as 1..8, 10..50:10 or 16..256:x2. Keys before one '=' move
together; several --vary give every combination. One trace of a program feeds all the variants.
A variant runs both builds of a kernel, so latency.rotate also slows the baseline's rotates;
latency.rolx and its like are for the new instructions alone.

examples:
  crypto-ext sweep --vary window=16..256:x2 --function aes_cbc_encrypt -- ./aes input.bin
  crypto-ext sweep --mcpu cx-2w --vary issue_width=1,2,4,8 --vary units.memory=1,2 --kernel aes128
  crypto-ext sweep --mcpu burke --vary l1i.size,l1d.size=1k..32k:x2 --kernel burke --csv rows.csv
"""

import argparse
from collections.abc import Sequence

from ..bench.measure import Row, measure
from ..bench.plan import make_plan
from ..bench.text import notes, setting
from ..cores.cores import as_text
from ..cores.sweep import Variant, left_behind, parse_axis, variants
from ..errors import Error, print_note
from ..support.columns import format_columns
from .shared.kernels import add_selection, default_cores, selection, workers
from .shared.options import cflags, choose_cores
from .shared.program import add_program
from .shared.rows import STDOUT, add_row_formats, check_row_formats, output_rows, report_problems
from .shared.timed import add_scope, exit_status, run_program

USAGE = """%(prog)s [-h] [--mcpu C] --vary KEY=VALUES... [options] -- PROGRAM [ARGS...]
       %(prog)s [-h] [--mcpu C] --vary KEY=VALUES... [options] --kernel K,... | --suite S,..."""

_KERNEL_COLUMNS = ("baseline", "relative", "extended", "relative", "speedup")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mcpu",
        metavar="C,...",
        action="append",
        help="the cores or core files to start from (default: cx-4w)",
    )
    parser.add_argument(
        "--vary", metavar="KEY=VALUES", action="append", required=True, help="what to vary"
    )
    add_row_formats(parser)
    add_scope(parser.add_argument_group("for a program, as in time"))
    kernels = parser.add_argument_group("for kernels, as in bench (default suite: kernels)")
    parser.set_defaults(kernel_options=add_selection(kernels))
    add_program(parser)


def execute(args: argparse.Namespace) -> int:
    origins = choose_cores(args.mcpu or default_cores(args, "cx-4w"))
    axes = [parse_axis(value) for value in args.vary]
    chosen = variants(origins, axes)
    for pinned in left_behind(origins, axes):
        print_note(pinned)
    check_row_formats(args)
    if args.command:
        for option in args.kernel_options:
            if getattr(args, option.dest) != option.default:
                raise Error(f"{option.option_strings[-1]} is for kernels, not for a program")
        return _sweep_program(args, chosen)
    if not (args.kernel or args.suite):
        raise Error("give a program after --, or kernels with --kernel or --suite")
    if args.function or args.warmup:
        raise Error("--function and --warmup are for a program, not for kernels")
    return _sweep_kernels(args, chosen)


def _sweep_program(args: argparse.Namespace, chosen: Sequence[Variant]) -> int:
    for_machines = args.json or args.csv == STDOUT
    run = run_program(args, [variant.core for variant in chosen], for_machines)
    first = run.timings[chosen[0].core.name]
    records = []
    table = [["core", *chosen[0].settings, "cycles", "IPC", "relative"]]
    for variant in chosen:
        timing = run.timings[variant.core.name]
        records.append(_identity(variant) | timing.as_record())
        ipc, relative = timing.instructions / timing.cycles, first.cycles / timing.cycles
        table.append([*_labels(variant), f"{timing.cycles:,}", f"{ipc:.2f}", f"{relative:.2f}x"])
    title = f"{args.function or 'whole program'}: {first.instructions:,} instructions"
    output_rows(args, records, _section(title, table))
    return exit_status(run.returncode)


def _sweep_kernels(args: argparse.Namespace, chosen: Sequence[Variant]) -> int:
    by_name = {variant.core.name: variant for variant in chosen}
    plan = make_plan(selection(args, [variant.core for variant in chosen], ["kernels"]))
    results = measure(plan.comparisons, cflags(args), workers(args), None)

    groups: dict[str, list[Row]] = {}
    for row in results.rows:
        shared = setting(row, row.ext, show_baseline_core=bool(args.baseline_mcpu))
        groups.setdefault(f"{row.suite} {row.kernel}, {shared}", []).append(row)
    records, sections = [], []
    for title, rows in groups.items():
        table = [["core", *chosen[0].settings, *_KERNEL_COLUMNS]]
        for row in rows:
            variant = by_name[row.mcpu]
            record = row.as_record() | _identity(variant)
            if not args.baseline_mcpu:
                record["baseline_mcpu"] = variant.origin.name
            records.append(record)
            cells = _labels(variant)
            for cycles, first in (
                (row.baseline_cycles, rows[0].baseline_cycles),
                (row.cycles, rows[0].cycles),
            ):
                cells += [f"{cycles:,}", f"{first / cycles:.2f}x"]
            table.append([*cells, f"{row.speedup:.2f}x"])
        sections.append(_section(f"{title}; cycles", table, *notes(rows)))
    output_rows(args, records, "\n".join(sections))
    return report_problems(plan, results)


def _identity(variant: Variant) -> dict[str, object]:
    return {"mcpu": variant.origin.name, **variant.settings}


def _labels(variant: Variant) -> list[str]:
    return [variant.origin.name, *map(as_text, variant.settings.values())]


def _section(title: str, table: Sequence[Sequence[str]], *below: str) -> str:
    return "\n".join([title, *format_columns(table, "<".ljust(len(table[0]), ">")), *below, ""])
