"""Leaks that are no access to memory and no branch."""

import re

import pytest

from command import INPUTS, crypto_ext
from toolchain import compile_program

EVERYWHERE = {
    ("operand", "dividend", "div"),
    ("operand", "divisor", "divu"),
    ("operand", "remainder_", "rem"),
    ("operand", "overwritten", "remu"),
    ("address", "prefetchRead", "prefetch.r"),
    ("address", "prefetchWrite", "prefetch.w"),
    ("address", "prefetchCode", "prefetch.i"),
    ("address", "zeroBlock", "cbo.zero"),
}
WORDS = {("operand", "words", "divuw, divw, remuw, remw"), ("operand", "upperHalf", "divu")}
FLOATS = {("operand", "floats", "fdiv.d, fdiv.h, fdiv.s, fsqrt.d, fsqrt.s")}
IN_INTEGER_REGISTERS = {("operand", "floats", "fdiv.d, fsqrt.s")}
VECTORS = {("operand", "vectors", "vdiv.vx, vdivu.vv, vfdiv.vv, vfrdiv.vf, vfsqrt.v, vrem.vv")}
VENDOR = {("address", "vendor", "th.dcache.cva")}


@pytest.mark.parametrize(
    ("xlen", "march", "more"),
    [
        (64, "rv64gcv_zfh", WORDS | FLOATS | VECTORS),
        (32, "rv32gcv_zfh", FLOATS | VECTORS),
        (32, "rv32imc_zdinx_xtheadcmo", IN_INTEGER_REGISTERS | VENDOR),
    ],
)
def test_only_the_bits_that_an_instruction_uses_are_compared(tmp_path, xlen, march, more):
    flags = [f"-march={march}_zicbop_zicboz", *["-mabi=ilp32"] * (xlen == 32)]
    program = compile_program([INPUTS / "operands.c"], tmp_path / "program", *flags, xlen=xlen)
    done = crypto_ext("ct-check", "--runs=2", program, check=False)
    found = re.findall(r"secret-dependent (\w+) in (\w+) \(.*: (.*)\)", done.stdout)
    assert set(found) == EVERYWHERE | more, done.stderr
    assert done.returncode == 1
