import re

import pytest

from command import INPUTS, crypto_ext, refusal
from crypto_ext.explain.remarks import parse_record
from crypto_ext.explain.text import format_remarks
from toolchain import BIN, run

LOOPS = INPUTS / "loops.c"


def record_entry(kind, place, *arguments):
    lines = [f"--- !{kind}", "Pass: xcrypt-lookup", "Name: Lookup", "Function: _ZN1n1fEj"]
    lines += [f"DebugLoc: {{ File: '{place[0]}', Line: {place[1]}, Column: 3 }}"] if place else []
    return "\n".join([*lines, "Args:", *(f"  - {argument}" for argument in arguments), "...\n"])


def test_groups_by_line_and_sums_up_by_function(tmp_path):
    source = tmp_path / "a b.cpp"
    source.write_bytes(b"\xef\xbb\xbf  x = T[a];\r\n\ty = U[b]; // \xe9\x1b\r\n")
    selected = ["Idiom: lookup", "String: ' in '", "Table: on"]
    record = [
        record_entry("Missed", (source, 2), "Idiom: lookup", "String: ': '", "Reason: '010'"),
        *[record_entry("Passed", (source, 1), *selected)] * 3,
        record_entry("Passed", None, "Idiom: rotate"),
    ]
    assert format_remarks(parse_record("".join(record))).splitlines() == [
        f"{source}:1: x = T[a];",
        "    selected: lookup in on (3 times)",
        "",
        f"{source}:2: y = U[b]; // \ufffd",
        "    missed: lookup: 010",
        "",
        "n::f(unsigned int), at no one line:",
        "    selected: rotate",
        "",
        "function            selected                missed",
        "n::f(unsigned int)  lookup (3), rotate (1)  lookup (1)",
    ]


def test_shows_the_compilers_remarks_and_writes_nothing(tmp_path):
    output = crypto_ext("explain", LOOPS, "-flto", "-o", "x.o", cwd=tmp_path).stdout
    assert re.search(r"loops\.c:\d+: .*table\[0\].*\n    selected: ", output)
    assert re.search(r"^lookups +lookup \(\d", output, re.M)
    assert not list(tmp_path.iterdir())


def test_says_when_there_is_nothing_to_explain():
    assert "no cipher idiom was found" in crypto_ext("explain", LOOPS, "-O0").stdout


@pytest.mark.parametrize(("name", "form"), [("x.ll", "-S"), ("x.bc", "-c")])
def test_the_flags_take_the_place_of_a_modules_own(tmp_path, name, form):
    module = tmp_path / name
    run(BIN / "clang", "-O2", "-mtune=cx-4w", "-emit-llvm", form, LOOPS, "-o", module)
    summaries = [
        crypto_ext("explain", file, "-mtune=cx-1w").stdout.rpartition("\n\n")[2]
        for file in (LOOPS, module)
    ]
    assert summaries[0] == summaries[1]
    assert "are for RV32" in refusal("explain", module, "--target=riscv32-unknown-elf")


def test_refuses_bad_input(tmp_path):
    assert "no such file" in refusal("explain", tmp_path / "x.c")
    assert "unknown argument" in refusal("explain", LOOPS, "-fno-such-flag")
    assert "generated no code" in refusal("explain", LOOPS, "-fsyntax-only")
