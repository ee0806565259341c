"""Writes each cipher of kernels/mlir into a directory, as one module with its constant tables."""

import argparse
import sys
import textwrap
from pathlib import Path

import definitions
from definitions import Table

SOURCES = Path(__file__).resolve().parent.parent / "mlir"


def constant(name: str, memref: str, entries: Table | list[Table]) -> str:
    text = f'memref.global "private" constant @{name} : memref<{memref}> = dense<{entries}>'
    return textwrap.fill(text, 100, subsequent_indent="  ") + "\n"


def tables() -> dict[str, list[str]]:
    return {
        "aes128": [
            constant("sbox", "256xi8", definitions.aes_sbox()),
            constant("inverse_sbox", "256xi8", definitions.aes_inverse_sbox()),
            constant("te", "4x256xi32", definitions.aes_round_tables(inverse=False)),
            constant("td", "4x256xi32", definitions.aes_round_tables(inverse=True)),
        ],
        "des": [constant("sp", "8x64xi32", definitions.des_sp_tables())],
        "idea": [],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="where to write <cipher>.mlir")
    directory = parser.parse_args().directory
    if directory.resolve() == SOURCES:
        sys.exit(f"{parser.prog}: that would overwrite the sources; choose another directory")
    for cipher, constants in tables().items():
        # The cipher comes first, and so keeps its line numbers.
        parts = [(SOURCES / f"{name}.mlir").read_text() for name in (cipher, "cbc", "words")]
        try:
            directory.mkdir(parents=True, exist_ok=True)
            (directory / f"{cipher}.mlir").write_text("\n".join([*parts, *constants]))
        except OSError as error:
            sys.exit(f"{parser.prog}: cannot write {error.filename or directory}: {error.strerror}")


if __name__ == "__main__":
    main()
