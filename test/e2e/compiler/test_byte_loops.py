"""Inputs/byte-loops.c: buffers of bytes are as fast as words, and misaligned ones still right."""

import json
from functools import cache
from pathlib import Path

import pytest

from cases import both_widths
from command import crypto_ext
from toolchain import STOCK_CC, compile_program, run

SOURCE = Path(__file__).parent / "Inputs" / "byte-loops.c"
TUNED = ("-march=rv64gc_zba_zbb_zbkb", "-mtune=cx-1w")

# For 1 KiB on cx-1w, under strict alignment.
MOST_INSTRUCTIONS = {
    "add_pad": 1419,
    "add_pad_resumable": 1024,
    "count_up": 14,
    "add_block": 14,
    "add_rows": 200,
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def build(*flags, xlen=64):
        return compile_program([SOURCE], tmp_path_factory.mktemp("bytes") / "p", *flags, xlen=xlen)

    return build


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    program = tmp_path_factory.mktemp("native") / "p"
    run(STOCK_CC, SOURCE, "-o", program)
    return program


def instructions(program, function, offset, length):
    options = ("--json", "--mcpu", "cx-1w", "--function", function)
    done = crypto_ext("time", *options, "--", program, function, str(offset), str(length))
    return json.loads(done.stdout)["instructions"]


@pytest.mark.parametrize("function", MOST_INSTRUCTIONS)
def test_aligned_buffers_move_as_words(built, function):
    program = built(*TUNED, "-mcrypto-ext")
    assert instructions(program, function, 0, 1024) <= MOST_INSTRUCTIONS[function]


@pytest.mark.parametrize("offset, length", [(0, 3), (0, 15), (1, 1024)])
def test_a_loop_by_bytes_pays_for_its_tests_only_once(built, offset, length):
    stock = instructions(built(*TUNED), "add_pad", offset, length)
    assert instructions(built(*TUNED, "-mcrypto-ext"), "add_pad", offset, length) <= stock + 10


@both_widths
@pytest.mark.parametrize("alignment", ["-mscalar-strict-align", "-mno-scalar-strict-align"])
@pytest.mark.parametrize("function", MOST_INSTRUCTIONS)
def test_values_equal_the_native_ones(built, native, function, alignment, xlen):
    program = built("-mcrypto-ext", alignment, xlen=xlen)
    for arguments in ([function, "0", "1003"], [function, "3", "48"]):
        assert crypto_ext("run", program, *arguments).stdout == run(native, *arguments).stdout
