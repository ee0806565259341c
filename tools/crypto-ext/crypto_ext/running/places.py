"""Asks llvm-symbolizer what is at addresses of a linked file."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..support.files import shorten
from ..toolchain import BIN, built, call


@dataclass(frozen=True, order=True)
class Place:
    """Without debug information there is no file, and without a symbol no function."""

    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Code:
    # In the innermost inlined function that has a line.
    place: Place
    # The function that the instruction ended up in.
    symbol: str


@dataclass(frozen=True)
class Variable:
    name: str
    extent: range


def find_code(file: Path, addresses: Sequence[int]) -> list[Code]:
    found = []
    for answer in _ask(file, "CODE", addresses):
        frames = answer["Symbol"]
        frame = next((frame for frame in frames if frame["Line"]), frames[0])
        name = frame["Line"] and frame["FileName"]
        source = shorten(Path(os.path.normpath(name))) if name else ""
        place = Place(source, frame["Line"], frame["FunctionName"])
        found.append(Code(place, frames[-1]["FunctionName"]))
    return found


def find_variables(file: Path, addresses: Sequence[int]) -> list[Variable | None]:
    found = []
    for address, answer in zip(addresses, _ask(file, "DATA", addresses), strict=True):
        start, size = (int(answer["Data"][key], 16) for key in ("Start", "Size"))
        variable = Variable(answer["Data"]["Name"], range(start, start + size))
        found.append(variable if address in variable.extent else None)
    return found


def _ask(file: Path, kind: str, addresses: Sequence[int]) -> list[Any]:
    if not addresses:
        return []
    answers = call(
        [built(BIN / "llvm-symbolizer"), "--output-style=JSON", f"--obj={file}"],
        f"{file}: cannot read its debug information",
        stdin="".join(f"{kind} {address:#x}\n" for address in addresses),
    )
    # Not splitlines: JSON leaves Unicode's own line separators unescaped.
    return [json.loads(answer) for answer in answers.split("\n")[:-1]]
