"""Inputs/missed-idioms.c: each function is as short as its comment wants, and still right."""

import re
from functools import cache
from pathlib import Path

import pytest

from cases import both_widths
from command import crypto_ext
from toolchain import BIN, STOCK_CC, compile_program, run

SOURCE = Path(__file__).parent / "Inputs" / "missed-idioms.c"
MAIN = SOURCE.with_name("missed-idioms-main.c")

# Without the ret. A near miss may be no longer than it is without the flag.
MOST_INSTRUCTIONS = {
    "rol_by_add": 1,
    "ror_by_xor": 1,
    "rol_one_more": 2,
    "ror_after_or": 2,
    "swap_end_bits": 3,
    "reverse_and_rotate": 3,
    "add_be16": 7,
    "load_le32": 7,
    "load_be32": 7,
    "join_halves": 2,
    "wide_index": 4,
    "xor_block": 8,
    "rol_negated": 1,
    "ror_after_and": 2,
    "rol_after_mul": 3,
    "reverse_in_steps": 1,
    "partial_rotate": 3,
    "xor_masked_counts": 4,
    "not_a_byte_swap": 4,
    "store_between_loads": 11,
    "le32_zero_extended": 8,
    "far_table": 6,
    "ct_idea_mul": 1,
}


@cache
def mnemonics(*flags):
    """For each function, those of its instructions other than ret."""
    assembly = run(BIN / "clang", "-S", "-o", "-", SOURCE, *flags).stdout
    return {
        name: re.findall(r"^\t(?!ret)([a-z][\w.]*)", body, re.M)
        for name, body in re.findall(r"^(\w+):(.*?)^\.Lfunc_end", assembly, re.M | re.S)
    }


def branches(code):
    return [each for each in code if re.fullmatch(r"b(eq|ne|lt|le|gt|ge)[uz]?", each)]


@pytest.mark.parametrize("function", MOST_INSTRUCTIONS)
@pytest.mark.parametrize("flag", ["-mcrypto-ext=burke", "-mcrypto-ext"])
def test_function_is_short(function, flag):
    assert 0 < len(mnemonics("-O2", flag)[function]) <= MOST_INSTRUCTIONS[function]


@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3", "-Os"])
def test_constant_time_code_gains_no_branch_or_lookup(level):
    stock = mnemonics(level, "-march=rv64gc_zbkb")
    flagged = mnemonics(level, "-mcrypto-ext")
    for function in ("ct_bit_to_value", "ct_pick", "ct_scan", "ct_masked_xor"):
        assert len(branches(flagged[function])) <= len(branches(stock[function])), function
        assert not [each for each in flagged[function] if each.startswith(("cx.sbox", "cx.ptl"))]
    assert flagged["ct_idea_mul"] == ["cx.mulmod"]


@pytest.fixture(scope="module")
def native_values(tmp_path_factory):
    program = tmp_path_factory.mktemp("native") / "idioms"
    run(STOCK_CC, MAIN, "-o", program)
    return run(program).stdout.splitlines()


def test_every_function_is_called(native_values):
    assert {line.split()[0] for line in native_values} == set(mnemonics("-O2"))


@both_widths
@pytest.mark.parametrize("alignment", ["-mscalar-strict-align", "-mno-scalar-strict-align"])
def test_values_equal_the_native_ones(native_values, xlen, alignment, tmp_path):
    program = compile_program([MAIN], tmp_path / "idioms", "-mcrypto-ext", alignment, xlen=xlen)
    assert crypto_ext("run", program).stdout.splitlines() == native_values
