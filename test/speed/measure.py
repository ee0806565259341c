"""Measures rows with 'crypto-ext bench', which checks their output."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from crypto_ext.bench.suite import load_suite

from .record import Cycles, Row


def measure(rows: Iterable[Row], command: Path, jobs: int) -> dict[Row, Cycles]:
    """A row that fails is left out; bench says why on standard error."""
    batches = _batches(rows)
    measured = {}
    for number, batch in enumerate(batches, 1):
        options = _options(batch)
        print(f"[{number}/{len(batches)}] bench", *options, file=sys.stderr, flush=True)
        done = subprocess.run(
            [command, "bench", "--json", *options, f"--jobs={jobs}"],
            stdout=subprocess.PIPE,
            check=False,
        )
        for found in json.loads(done.stdout)["rows"] if done.stdout else []:
            row = batch[0]._replace(kernel=found["kernel"], ext=found["ext"])
            if row in batch:
                measured[row] = Cycles(found["baseline_cycles"], found["cycles"])
    return measured


def _batches(rows: Iterable[Row]) -> list[list[Row]]:
    """Each is all the combinations of some kernels and profiles, and so one call of bench."""
    by_kernel = defaultdict(list)
    for row in sorted(rows):
        by_kernel[row._replace(ext="")].append(row)
    batches: dict[object, list[Row]] = defaultdict(list)
    for shared, own in by_kernel.items():
        batches[shared._replace(kernel=""), *(row.ext for row in own)] += own
    return list(batches.values())


def _options(batch: Sequence[Row]) -> list[str]:
    values = batch[0]._asdict()
    values["kernel"] = ",".join(dict.fromkeys(row.kernel for row in batch))
    values["ext"] = ",".join(dict.fromkeys(row.ext for row in batch))
    if load_suite(batch[0].suite).extensions:
        # The suite names them itself.
        del values["ext"]
    decrypt = ["--decrypt"] * (values.pop("direction") == "decrypt")
    named = (f"--{field.replace('_', '-')}={value}" for field, value in values.items() if value)
    return [*named, *decrypt]
