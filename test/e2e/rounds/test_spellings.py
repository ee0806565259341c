"""AES and SM4 become the ratified instructions, however they are spelt.

Each file in Inputs/aes and Inputs/sm4 is one spelling of a whole cipher, behind Inputs/cipher.h.
"""

import re
from functools import cache
from pathlib import Path

import pytest

from cases import full
from crypto_ext.ct_check.inputs import Secrets
from crypto_ext.ct_check.program import check
from crypto_ext.running.timing import time_program
from crypto_ext.toolchain import LIBEXEC
from e2e.rounds.tables import write_tables
from toolchain import BIN, run

INPUTS = Path(__file__).parent / "Inputs"
SPELLINGS = sorted(f"{path.parent.name}/{path.stem}" for path in INPUTS.glob("*/*.c"))
QUICK = {("aes/four_tables", 64), ("aes/bytes_in_place", 64), ("aes/row_major", 32)}
QUICK |= {("aes/packed_columns", 32), ("sm4/byte_sbox", 64)}
FUNCTIONS = ("encrypt_block", "decrypt_block")

TARGETS = {
    32: ("--target=riscv32-unknown-elf", "-march=rv32imc_zba_zbb_zbs_zkn_zks"),
    64: ("-march=rv64gc_zba_zbb_zbs_zkn_zks",),
}
SELECTING = ("-O2", "-fcrypto-idioms", "-mtune=cx-1w", "-mno-scalar-strict-align")
INSTRUCTIONS = {
    ("aes", 32): {"aes32esmi", "aes32esi", "aes32dsi"},
    ("aes", 64): {"aes64esm", "aes64es", "aes64dsm", "aes64ds"},
    ("sm4", 32): {"sm4ed"},
    ("sm4", 64): {"sm4ed"},
}
CBC_BLOCKS = 256
# To encrypt and to decrypt a block of CBC with a 128-bit key, on RV64 and cx-1w.
MOST_CYCLES = {
    "aes": (155, 180),
    "sm4": (330, 330),
    # Its 8-bit counter may wrap, so the test for overlap is made in each round.
    "aes/bytes_in_place": (200, 205),
    # Each round key is transposed.
    "aes/logarithms": (195, 230),
    # Encryption computes each key's address from the round's number.
    "aes/one_table": (165, 155),
}

every_spelling = pytest.mark.parametrize(
    ("spelling", "xlen"),
    [
        case if case in QUICK else full(*case)
        for case in ((spelling, xlen) for spelling in SPELLINGS for xlen in TARGETS)
    ],
)


def cipher_of(spelling):
    return spelling.partition("/")[0]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds a spelling with these flags, and links it with a driver that has none of them."""
    headers = write_tables(tmp_path_factory.mktemp("tables"))

    @cache
    def compiled(source, xlen, *flags):
        output = tmp_path_factory.mktemp("rounds") / "object.o"
        options = [*TARGETS[xlen], f"-I{INPUTS}", f"-I{headers}", "-fverify-intermediate-code"]
        run(BIN / "clang", *options, *flags, "-c", INPUTS / source, "-o", output)
        return output

    @cache
    def build(spelling, xlen, *flags):
        own = compiled(f"{spelling}.c", xlen, *flags)
        driver = compiled("driver.c", xlen, "-O1", f"-D{cipher_of(spelling).upper()}")
        objects = [
            own,
            compiled("cbc.c", xlen, *flags),
            driver,
            compiled("schedules.c", xlen, "-O1"),
        ]
        run(BIN / "clang", *TARGETS[xlen], "-static", *objects, "-o", own.with_name("program"))
        return own.with_name("program")

    return build


def output_without_plugin(program, xlen):
    processor = f"rv{xlen},zkn=true,zks=true,v=true,zvkned=true,zvkb=true"
    return run(LIBEXEC / f"qemu-riscv{xlen}", "-cpu", processor, program).stdout


def mnemonics(program):
    """Those of the spelling's own object."""
    code = run(BIN / "llvm-objdump", "-d", "--no-show-raw-insn", program.with_name("object.o"))
    return set(re.findall(r"^ +\w+:\s+(\S+)", code.stdout, re.M))


def assert_same_as_without_the_flag(build, spelling, xlen, *flags):
    expected = output_without_plugin(build(spelling, xlen, "-O1"), xlen)
    assert "decrypt 128" in expected
    assert output_without_plugin(build(spelling, xlen, *flags), xlen) == expected


def lookups(program):
    """The instructions whose addresses or branches depend on the key or the block."""
    return check(program, ["stdin"], list(FUNCTIONS), Secrets(3, 64, 0).inputs()).leaks


@every_spelling
def test_answers_and_overlapping_calls_are_right(build, spelling, xlen):
    assert_same_as_without_the_flag(build, spelling, xlen, *SELECTING)


@every_spelling
def test_the_instructions_leave_no_lookup(build, spelling, xlen):
    program = build(spelling, xlen, *SELECTING)
    assert INSTRUCTIONS[cipher_of(spelling), xlen] <= mnemonics(program)
    assert lookups(program) == []


def test_without_the_flag_the_lookups_are_seen(build):
    program = build("aes/four_tables", 64, "-O1")
    assert not INSTRUCTIONS["aes", 64] & mnemonics(program)
    assert lookups(program)


@pytest.mark.parametrize(
    "spelling", [each if (each, 64) in QUICK else full(each) for each in SPELLINGS]
)
def test_a_block_of_cbc_takes_few_cycles(build, spelling, record_property):
    program = build(spelling, 64, *SELECTING)
    cycles = []
    for function in ("encrypt_cbc", "decrypt_cbc"):
        timed = time_program(program, ["cbc"], ["cx-1w"], function)
        assert timed.returncode == 0
        cycles.append(round(timed.timings["cx-1w"].cycles / CBC_BLOCKS))
    record_property("cycles", cycles)
    bounds = MOST_CYCLES.get(spelling, MOST_CYCLES[cipher_of(spelling)])
    assert all(own <= bound for own, bound in zip(cycles, bounds, strict=True)), cycles


@pytest.mark.full
@pytest.mark.parametrize(
    "flags",
    [
        *("-O1", "-O3", "-Os", "-Oz", "-mscalar-strict-align", "-mtune=cx-4w"),
        "-march=rv{}imc_zkne",
        "-march=rv{}imc_zknd",
        "-march=rv{}imc_zve32x_zvl128b_zvkned",
        "-march=rv{}imafdcv_zkn_zks_zvkned_zvkb",
    ],
)
@pytest.mark.parametrize("xlen", TARGETS)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_options_keep_the_results(build, spelling, xlen, flags):
    abi = "-mabi=ilp32" if xlen == 32 else "-mabi=lp64d"
    flags = flags.format(xlen).replace("rv64imc", "rv64gc")
    assert_same_as_without_the_flag(build, spelling, xlen, *SELECTING, flags, abi)
