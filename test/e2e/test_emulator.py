"""The plugin's share of the system: staleness, faults, threads, signals, reserved encodings."""

import os
import re
import resource
import signal
import struct
import subprocess
from itertools import product
from pathlib import Path

import pytest

from e2e.disassembly import disassemble
from e2e.isa_model import forms
from toolchain import BIN, compile_program, run

PROGRAMS = Path(__file__).parent / "programs"
RUN = [BIN / "crypto-ext", "run"]
SCENARIOS = re.findall(r"^SCENARIO\((\w+)\)", (PROGRAMS / "scenarios.c").read_text(), re.M)
FATAL = [name for name in SCENARIOS if name.startswith("die_of_")]
NEEDS_GLIBC = "handlers_may_return_in_any_order"
CUSTOM_0, CUSTOM_1, CUSTOM_2, CUSTOM_3 = 0x0B, 0x2B, 0x5B, 0x7B


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    flags = ["-mcrypto-ext", "-fno-crypto-idioms"]
    directory = tmp_path_factory.mktemp("scenarios")
    return {
        xlen: compile_program([PROGRAMS / "scenarios.c"], directory / str(xlen), *flags, xlen=xlen)
        for xlen in (32, 64)
    }


@pytest.mark.parametrize(
    ("name", "xlen"),
    [
        (name, xlen)
        for name, xlen in product(SCENARIOS, (32, 64))
        if name not in FATAL and (name, xlen) != (NEEDS_GLIBC, 32)
    ],
)
def test_scenario(scenarios, name, xlen):
    assert run(*RUN, scenarios[xlen], name, timeout=60).stdout == "ok\n"


@pytest.mark.parametrize(("name", "xlen"), list(product(FATAL, (32, 64))))
def test_unhandled_fault_kills_the_program(scenarios, name, xlen, tmp_path):
    done = run(*RUN, scenarios[xlen], name, check=False, cwd=tmp_path, timeout=60)
    assert done.returncode == -signal.SIGSEGV
    assert "internal" not in done.stderr


def test_abandoned_signal_frames_take_bounded_memory(scenarios):
    command = [*RUN, scenarios[64], "longjmp_keeps_the_handlers_tables_and_the_outer_frame"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ok\n"
        peak_kilobytes = os.wait4(process.pid, 0)[2].ru_maxrss
    own_kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # A child's peak starts at its parent's size.
    assert peak_kilobytes < max(150_000, own_kilobytes + 10_000)


def encode(opcodes, rds, rs1s, rs2s):
    return [
        funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode
        for opcode, rd, rs1, rs2 in product(opcodes, rds, rs1s, rs2s)
        for funct3, funct7 in product(range(8), range(128))
    ]


@pytest.mark.parametrize("rs2s", [[0], pytest.param([0, 1, 31], marks=pytest.mark.full)], ids=str)
@pytest.mark.parametrize("xlen", [32, 64])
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
    probe = compile_program([PROGRAMS / "probe.c"], tmp_path / "probe", xlen=xlen)
    illegal = run(*RUN, probe, input=struct.pack(f"<{len(words)}I", *words), text=False).stdout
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
