"""Measure the recorded rows again, show the differences, and refresh the record and the manual.

The record is test/speed/cycles.csv. A row that fails, has vanished from its suite or is more than
1% slower keeps its line, and the exit status is then 1. To drop a row, delete its line.

examples:
  ./run speed
  ./run speed --check --suite kernels,openssl --kernel aes128 --xlen 64
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from crypto_ext.commands.shared.kernels import add_jobs, workers
from crypto_ext.commands.shared.options import split_list
from crypto_ext.errors import Error, print_error, print_note
from crypto_ext.support.files import write_whole
from crypto_ext.support.words import counted
from crypto_ext.target import require_known
from crypto_ext.toolchain import BIN

from .compare import Difference, Verdict, as_table, compare
from .grid import all_rows
from .manual import rewritten
from .measure import measure
from .record import RECORD, Record, Row, read_record, write_record

_FILTERS = ("suite", "kernel", "mcpu", "xlen", "ext")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="./run speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="write nothing; fail on any change of more than 1%%")
    add("--accept-losses", action="store_true", help="record the slower rows too")
    add("--manual", action="store_true", help="only rewrite the manual from the record")
    for field in _FILTERS:
        parser.add_argument(f"--{field}", metavar="A,...", action="append", help="only these rows")
    parser.add_argument(
        "--command",
        type=Path,
        default=BIN / "crypto-ext",
        metavar="PATH",
        help="measure with the crypto-ext of another toolchain",
    )
    add_jobs(parser)
    return parser


def main(root: Path, argv: Sequence[str]) -> int:
    """`root` holds the record and the manual."""
    args = _parser().parse_args(argv)
    record = read_record(root / RECORD)
    if args.manual:
        _write_manual(root, record)
        return 0

    rows = all_rows()
    chosen = _choose(args, {*rows, *record})
    wanted = chosen.intersection(rows)
    measured = measure(wanted, args.command, workers(args))
    differences = compare({row: record[row] for row in chosen & record.keys()}, wanted, measured)
    _show(differences, len(chosen))

    if args.check:
        return int(any(difference.verdict is not Verdict.CLOSE for difference in differences))
    refused = {Verdict.FAILED, Verdict.VANISHED, *[Verdict.SLOWER] * (not args.accept_losses)}
    kept = {d.row: d.verdict for d in differences if d.verdict in refused}
    record |= {row: cycles for row, cycles in measured.items() if row not in kept}
    write_record(root / RECORD, record)
    _write_manual(root, record)
    if kept:
        advice = "; --accept-losses records the slower ones" * (Verdict.SLOWER in kept.values())
        print_error(f"{counted(len(kept), 'row')} not refreshed{advice}")
    return int(bool(kept))


def _choose(args: argparse.Namespace, rows: set[Row]) -> set[Row]:
    chosen = rows
    for field in _FILTERS:
        if values := getattr(args, field):
            known = sorted({str(getattr(row, field)) for row in rows})
            words = [require_known(f"--{field}", word, known) for word in split_list(values)]
            chosen = {row for row in chosen if str(getattr(row, field)) in words}
    if not chosen:
        raise Error("no row has all of those values")
    return chosen


def _show(differences: Sequence[Difference], total: int) -> None:
    counts = Counter(difference.verdict for difference in differences)
    if counts:
        print(as_table(differences))
    verdicts = [f"{count:,} {verdict}" for verdict, count in counts.items()]
    print(
        f"{counted(total, 'row')}:", ", ".join([*verdicts, f"{total - counts.total():,} the same"])
    )


def _write_manual(root: Path, record: Record) -> None:
    for page, content in rewritten(root, record).items():
        if content != (root / page).read_bytes():
            write_whole(root / page, content)
            print_note(f"rewrote {page}")
