"""Reads and writes cycles.csv, which has a line for each row of bench that is held."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from crypto_ext.errors import Error
from crypto_ext.support.files import write_whole

RECORD = Path("test/speed/cycles.csv")


class Row(NamedTuple):
    """What was measured, in the terms of bench's options. An empty one is not given."""

    suite: str
    kernel: str
    mcpu: str
    xlen: int = 64
    ext: str = "full"
    baseline: str = "rotates"
    baseline_mcpu: str = ""
    bytes: int = 4096
    cflags: str = ""
    direction: str = "encrypt"

    def __str__(self) -> str:
        unusual = [
            f"--{field.replace('_', '-')}={getattr(self, field)}"
            for field in ("baseline", "baseline_mcpu", "bytes", "cflags")
            if getattr(self, field) != self._field_defaults[field]
        ] + ["--decrypt"] * (self.direction == "decrypt")
        return " ".join([self.suite, self.kernel, self.mcpu, f"RV{self.xlen}", self.ext, *unusual])


class Cycles(NamedTuple):
    baseline_cycles: int
    cycles: int

    @property
    def speedup(self) -> float:
        return self.baseline_cycles / self.cycles


Record = Mapping[Row, Cycles]

_TYPES = Row.__annotations__ | Cycles.__annotations__


def read_record(path: Path) -> dict[Row, Cycles]:
    record = {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = csv.reader(file)
        if next(lines, None) != list(_TYPES):
            raise Error(f"{path}: line 1: the heading is not {','.join(_TYPES)}")
        for cells in filter(None, lines):
            where = f"{path}: line {lines.line_num}"
            if len(cells) != len(_TYPES):
                raise Error(f"{where}: {len(cells)} fields, not {len(_TYPES)}")
            values = [_value(where, *pair) for pair in zip(_TYPES, cells, strict=True)]
            row = Row._make(values[: len(Row._fields)])
            if row in record:
                raise Error(f"{where}: a second line for {row}")
            record[row] = Cycles._make(values[len(Row._fields) :])
    return record


def _value(where: str, field: str, text: str) -> str | int:
    if _TYPES[field] is str:
        return text
    if not text.isdecimal() or not int(text):
        raise Error(f"{where}: {field} must be a positive whole number, not '{text}'")
    return int(text)


def write_record(path: Path, record: Record) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_TYPES)
    writer.writerows([*row, *record[row]] for row in sorted(record))
    write_whole(path, text.getvalue().encode())
