"""Inputs/textbook.c: each function is as fast as it should be, says why not, and is still right."""

import subprocess
from functools import cache
from pathlib import Path

import pytest

from cases import both_widths
from command import crypto_ext
from crypto_ext.running.timing import time_program
from toolchain import BIN, STOCK_CC, compile_program, run

SOURCE = Path(__file__).parent / "Inputs" / "textbook.c"
MAIN = SOURCE.with_name("textbook-main.c")
MARCH = "-march=rv64gc_zba_zbb_zbkb"
CALLS, WARMUP = 300, 200

# In a call, with its ret, once its tables are on chip. The check of a tag takes four,
# or six for so few tables.
MOST_INSTRUCTIONS = {
    "byte_rounds": 130,
    "product_boxes": 130,
    "wires_by_table": 26,
    "wires_by_formula": 26,
    "mirror": 4,
    "nibble_layers": 95,
    "times_constants": 9,
    "doubled_often": 30,
    "crc_step": 8,
    "mul_by_rotate": 2,
    "six_columns": 16,
    "summed_bytes": 16,
    "swap_end_bits64": 4,
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def program(*flags, xlen=64):
        output = tmp_path_factory.mktemp("textbook") / "program"
        return compile_program([SOURCE, MAIN], output, *flags, xlen=xlen)

    return program


def time_call(program, function, core="cx-1w"):
    done = time_program(
        program, [function], [core], function, warmup_calls=WARMUP, stdout=subprocess.PIPE
    )
    assert done.returncode == 0
    timing = done.timings[core]
    return timing.instructions / (CALLS - WARMUP), timing.cycles / (CALLS - WARMUP)


@pytest.mark.parametrize("function", MOST_INSTRUCTIONS)
def test_a_call_is_short(build, function):
    instructions, _ = time_call(build(MARCH, "-mtune=cx-1w", "-mcrypto-ext"), function)
    assert instructions <= MOST_INSTRUCTIONS[function]


def test_rv32_rotates_and_xors_each_half_in_one_instruction(build):
    instructions, _ = time_call(build("-mcrypto-ext", xlen=32), "halves_rotated")
    assert instructions == 3


def test_zknh_makes_a_sigma_one_instruction(build):
    instructions, _ = time_call(build(f"{MARCH}_zknh", "-mcrypto-ext"), "sigma")
    assert instructions == 2


@pytest.mark.parametrize("function", ["byte_rounds", "product_boxes"])
def test_a_wide_core_loses_nothing_to_sbox_and_gains_on_chip(build, function):
    plain, sbox, on_chip = (
        time_call(build(MARCH, "-mtune=cx-4w", *flags), function, "cx-4w")[1]
        for flags in ([], ["-mcrypto-ext=sbox"], ["-mcrypto-ext"])
    )
    assert sbox <= 1.01 * plain
    assert on_chip <= 60


def test_remarks_give_the_advice_that_applies():
    # With the watch, neither of the first two needs any.
    flags = ["-O2", MARCH, "-mcrypto-ext=burke,ptlux", "-Rpass-missed=xcrypt"]
    flags.append("-fno-caret-diagnostics")
    remarks = run(BIN / "clang", *flags, "-c", SOURCE, "-o", "/dev/null").stderr.splitlines()

    def about(table):
        return "\n".join(line for line in remarks if f" {table}" in line)

    assert "use -flto" in about("elsewhere")
    assert "make it const" in about("not_const")
    assert about("<argument") == ""


@pytest.fixture(scope="module")
def native_values(tmp_path_factory):
    program = tmp_path_factory.mktemp("native") / "textbook"
    run(STOCK_CC, SOURCE, MAIN, "-o", program)
    return run(program).stdout.splitlines()


@both_widths
@pytest.mark.parametrize("profile", ["burke", "pax", "full"])
def test_values_equal_the_native_ones(build, native_values, profile, xlen):
    program = build("-mtune=cx-1w", f"-mcrypto-ext={profile}", xlen=xlen)
    assert crypto_ext("run", program).stdout.splitlines() == native_values
