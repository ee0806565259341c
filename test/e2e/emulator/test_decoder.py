"""The plugin's decoder accepts exactly the custom words that LLVM's disassembler does."""

import struct
from itertools import product
from pathlib import Path

import pytest

from cases import both_widths, full
from command import crypto_ext
from crypto_ext.toolchain import LIBEXEC
from e2e.disassembly import FEATURES, disassemble
from e2e.isa.model import forms
from toolchain import compile_program, run

PROBE = Path(__file__).parent / "Inputs" / "probe.c"
CUSTOM_0, CUSTOM_1, CUSTOM_2, CUSTOM_3 = 0x0B, 0x2B, 0x5B, 0x7B
EVERY_WORD = 27


@pytest.mark.parametrize("bits", [19, full(EVERY_WORD)])
@both_widths
def test_decoders_agree(xlen, bits):
    accepted = int(run(LIBEXEC / "xcrypt-check-decoder", xlen, FEATURES, bits).stdout)
    assert 0.05 < accepted / 2**bits < 0.5


def test_a_disagreement_is_reported():
    done = run(LIBEXEC / "xcrypt-check-decoder", 64, "+xcryptrot", 10, check=False)
    assert done.returncode == 1
    assert "only by the plugin" in done.stdout


def encode(opcodes, rds, rs1s, rs2s):
    return [
        funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode
        for opcode, rd, rs1, rs2 in product(opcodes, rds, rs1s, rs2s)
        for funct3, funct7 in product(range(8), range(128))
    ]


@pytest.mark.parametrize("rs2s", [[0], full([0, 1, 31])], ids=str)
@both_widths
def test_exactly_the_words_that_llvm_rejects_raise_sigill(tmp_path, xlen, rs2s):
    # Every funct3 and funct7, with each value of the fields that hold immediates, and with each
    # bit of the fields that some instruction needs to be zero.
    single_bits = [1, 2, 4, 8, 16]
    words = [
        *encode([CUSTOM_0], [0], [0], [0, *single_bits]),
        *encode([CUSTOM_1], [0], [0], range(32)),
        *encode([CUSTOM_0, CUSTOM_1], [3, *single_bits], [0], rs2s),
        *encode([CUSTOM_0, CUSTOM_1], [0], single_bits, rs2s),
        *encode([CUSTOM_2, CUSTOM_3], [0], [0], [0]),
    ]
    probe = compile_program([PROBE], tmp_path / "probe", xlen=xlen)
    illegal = crypto_ext(
        "run", probe, input=struct.pack(f"<{len(words)}I", *words), text=False
    ).stdout
    executed = {word for word, raised in zip(words, illegal, strict=True) if not raised}
    accepted = disassemble(words, xlen)
    assert [hex(word) for word in sorted(executed ^ accepted.keys())] == []

    def without_registers(assembly):
        mnemonic, *operands = assembly.replace(",", " ").split()
        return mnemonic, tuple(int(operand) for operand in operands if operand.isdigit())

    scalar = [assembly for word, assembly in accepted.items() if word & 0x7F != CUSTOM_2]
    assert set(map(without_registers, scalar)) == {
        (f"cx.{form.name}", form.immediates) for form in forms(xlen) if "rorx" not in form.name
    }
