"""What the patch and the flag must leave as it was, in the objects of the kernels."""

import pytest

from cases import both_widths, full
from crypto_ext.bench.suite import load_suite
from crypto_ext.bench.workspace import prepare
from sources import plain_kernels
from toolchain import BIN, STOCK_CC, run

TARGETS = {
    64: ("--target=riscv64-linux-gnu", "rv64gc"),
    32: ("--target=riscv32-unknown-elf", "rv32imc"),
}
RV32_HEADERS = "-idirafter/usr/lib/picolibc/riscv64-unknown-elf/include"

ONLY_WITH_FULL = "aria ascon blake2b blake2s camellia ccm chachapoly ctr sha3 xts"

each_kernel = pytest.mark.parametrize(
    "kernel",
    [full(path) if path.stem in ONLY_WITH_FULL.split() else path for path in plain_kernels()],
    ids=lambda path: path.stem,
)


def compile_object(compiler, kernel, xlen, extensions, flags, output):
    target, isa = TARGETS[xlen]
    includes = [*prepare(load_suite("kernels"), xlen).include_flags(), RV32_HEADERS]
    run(
        compiler, target, f"-march={isa}{extensions}", *includes, *flags, "-c", kernel, "-o", output
    )
    return output


@each_kernel
@both_widths
@pytest.mark.parametrize(
    ("level", "extensions"),
    [
        ("-O2", "_zbkb"),
        full("-O2", ""),
        full("-O3", "_zba_zbb_zbs_zbkb"),
        full("-Os", ""),
    ],
)
def test_without_the_flag_the_object_is_stock_clangs(kernel, xlen, level, extensions, tmp_path):
    ours, stock = (
        compile_object(compiler, kernel, xlen, extensions, [level, "-fno-ident"], tmp_path / name)
        for name, compiler in {"ours.o": BIN / "clang", "stock.o": STOCK_CC}.items()
    )
    assert ours.read_bytes() == stock.read_bytes()


@each_kernel
@both_widths
@pytest.mark.parametrize("level", ["-Os", "-Oz"])
def test_the_flag_adds_no_bytes_when_size_matters(kernel, xlen, level, tmp_path):
    def size(*flags):
        output = tmp_path / "kernel.o"
        compile_object(BIN / "clang", kernel, xlen, "_zbkb", [level, *flags], output)
        return int(run(BIN / "llvm-size", output).stdout.splitlines()[1].split()[3])

    # Another choice of registers may leave one instruction uncompressed.
    assert size("-mcrypto-ext") <= size() + 2
