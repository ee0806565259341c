"""Raising keeps a random program's results, whichever way it is lowered afterwards."""

import re
from pathlib import Path

import pytest

from command import crypto_ext
from MLIR.random_programs import generate
from toolchain import BIN, STOCK_CC, compile_program, run

DRIVER = Path(__file__).parent / "Inputs" / "random-driver.c"
STEPS = 150
HOST = "x86_64-pc-linux-gnu"
TRIPLES = {32: "riscv32-unknown-elf", 64: "riscv64-linux-gnu"}
OPERATIONS = {"rotate", "rotate_xor", "xor_rotate", "permute", "mulmod", "lookup", "lookup_xor"}


def optimise(module, *passes):
    return run(BIN / "xcrypt-opt", *passes, input=module).stdout


def translate(module, triple, folder):
    lowered = optimise(module, f"--xcrypt-lower-to-llvm=triple={triple}")
    run(BIN / "xcrypt-translate", "--mlir-to-llvmir", "-o", folder / "program.ll", input=lowered)
    return folder / "program.ll"


def run_natively(module, folder):
    assert "xcrypt." not in module
    run(STOCK_CC, translate(module, HOST, folder), DRIVER, "-o", folder / "native")
    return run(folder / "native").stdout.splitlines()


def run_emulated(module, xlen, folder):
    sources = [translate(module, TRIPLES[xlen], folder), DRIVER]
    program = compile_program(sources, folder / "riscv", "-O1", "-mcrypto-ext", xlen=xlen)
    return crypto_ext("run", program).stdout.splitlines()


def seeds(quick, full):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.full) for n in range(quick, full))]


@pytest.mark.parametrize("seed", seeds(8, 200))
def test_raise_then_expand_keeps_the_results(seed, tmp_path):
    source = generate(seed, STEPS)
    expected = run_natively(source, tmp_path)
    assert len(expected) > STEPS
    simplify = ["--canonicalize", "--cse"]
    for passes in (["--xcrypt-raise"], [*simplify, "--xcrypt-raise"] * 2 + simplify):
        assert run_natively(optimise(source, *passes, "--xcrypt-expand"), tmp_path) == expected


@pytest.mark.parametrize("xlen", TRIPLES)
@pytest.mark.parametrize("seed", seeds(2, 40))
def test_raise_then_lower_keeps_the_results(seed, xlen, tmp_path):
    source = generate(seed, STEPS)
    raised = optimise(source, "--xcrypt-raise", "--canonicalize")
    assert run_emulated(raised, xlen, tmp_path) == run_natively(source, tmp_path)


def test_the_programs_hold_every_operation():
    raised = optimise(generate(0, STEPS), "--xcrypt-raise")
    assert set(re.findall(r"xcrypt\.(\w+)", raised)) == OPERATIONS
