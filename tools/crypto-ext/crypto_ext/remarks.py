"""Collects the xcrypt passes' remarks from clang's optimisation record."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml  # type: ignore

from .errors import Error
from .source import compile_source


@dataclass(frozen=True, order=True)
class Location:
    file: str
    line: int


@dataclass(frozen=True)
class Remark:
    # Passed, Missed or Analysis.
    kind: str
    function: str
    location: Location | None
    message: str
    idiom: str


def collect_remarks(source: Path, flags: Sequence[str]) -> list[Remark]:
    """Compiles with -O2 and -mcrypto-ext, unless `flags` say otherwise."""
    chosen = any(flag.startswith("-mcrypto-ext=") for flag in flags)
    with tempfile.TemporaryDirectory(prefix="crypto-ext-") as scratch:
        record = Path(scratch, "record.yaml")
        compile_source(
            source,
            [
                *("-O2", *([] if chosen else ["-mcrypto-ext"]), *flags),
                # The passes run in the code generator, which LTO would put off until the link.
                *("-fno-lto", "-c", "-o", Path(scratch, "output.o")),
                "-fsave-optimization-record=yaml",
                f"-foptimization-record-file={record}",
                "-foptimization-record-passes=^xcrypt",
            ],
        )
        if not record.exists():
            raise Error("clang generated no code; leave out flags such as -E and -fsyntax-only")
        return parse_record(record.read_text(errors="replace"))


def parse_record(text: str) -> list[Remark]:
    remarks = []
    for node in yaml.compose_all(text, Loader=yaml.CBaseLoader):
        # The base constructor keeps every value a string and ignores the tag, which is the kind.
        entry = yaml.constructor.BaseConstructor().construct_document(node)
        arguments = [
            (key, value)
            for argument in entry.get("Args", [])
            for key, value in argument.items()
            if key != "DebugLoc"
        ]
        place = entry.get("DebugLoc")
        known = place and int(place["Line"])
        remarks.append(
            Remark(
                kind=node.tag.removeprefix("!"),
                function=entry["Function"],
                location=Location(place["File"], int(place["Line"])) if known else None,
                message="".join(value for _, value in arguments),
                idiom=dict(arguments).get("Idiom", entry["Name"]),
            )
        )
    return remarks
