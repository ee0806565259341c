"""Turns TableGen's records of the XCrypt instructions into C++ that extracts their fields."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PREFIX = "CX_"
# What the disassembler's DecoderMethod makes of the bits of a field.
DECODERS = {"": "{}", "decodeUImmLog2Operand": "1U << {}", "decodeUImmPlus1Operand<3>": "{} + 1"}


@dataclass(frozen=True)
class Encoding:
    name: str
    mask: int
    match: int
    rv64_only: bool
    operands: dict[str, str]  # each operand's value, as an expression in Word


def read_encoding(records: dict[str, Any], name: str) -> Encoding:
    record = records[name]
    mask = match = 0
    positions: dict[str, dict[int, int]] = {}
    for position, bit in enumerate(record["Inst"]):
        if isinstance(bit, int):
            mask |= 1 << position
            match |= bit << position
        elif bit["kind"] == "varbit":
            positions.setdefault(bit["var"], {})[bit["index"]] = position
        else:
            positions[bit["var"]] = {0: position}

    operands = {}
    for kind, operand in record["OutOperandList"]["args"] + record["InOperandList"]["args"]:
        bits = ", ".join(str(position) for _, position in sorted(positions[operand].items()))
        decoder = DECODERS[records[kind["def"]].get("DecoderMethod", "")]
        operands[operand.capitalize()] = decoder.format(f"gather(Word, {{{bits}}})")
    rv64_only = any(predicate["def"] == "IsRV64" for predicate in record["Predicates"])
    return Encoding(name.removeprefix(PREFIX), mask, match, rv64_only, operands)


def render(encodings: list[Encoding]) -> str:
    fields = sorted({operand for encoding in encodings for operand in encoding.operands})
    lines = [
        "// Generated from RISCVInstrInfoXCrypt.td.",
        f"enum class Opcode : uint8_t {{ {', '.join(encoding.name for encoding in encodings)} }};",
        "struct Instruction {",
        "  Opcode Op;",
        *(f"  uint8_t {field} = 0;" for field in fields),
        "};",
        "inline std::optional<Instruction> extractFields(uint32_t Word, bool IsRV64) {",
    ]
    for encoding in encodings:
        width = " && IsRV64" if encoding.rv64_only else ""
        lines += [
            f"  if ((Word & {encoding.mask:#010x}) == {encoding.match:#010x}{width}) {{",
            f"    Instruction I{{Opcode::{encoding.name}}};",
            *(f"    I.{field} = {value};" for field, value in encoding.operands.items()),
            "    return I;",
            "  }",
        ]
    return "\n".join([*lines, "  return std::nullopt;", "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="the output of llvm-tblgen --dump-json")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    records = json.loads(args.records.read_text())
    names = [name for name in records["!instanceof"]["Instruction"] if name.startswith(PREFIX)]
    args.output.write_text(render([read_encoding(records, name) for name in names]))


if __name__ == "__main__":
    main()
