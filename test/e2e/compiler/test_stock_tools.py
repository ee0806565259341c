"""What -fcrypto-idioms emits needs nothing of ours: GNU as assembles it, and plain QEMU runs it."""

import re

from cases import both_widths
from crypto_ext.bench.suite import load_suite
from crypto_ext.bench.workspace import prepare
from crypto_ext.toolchain import LIBEXEC
from e2e.kernels.test_ciphers import INPUTS, KERNELS, ask, published_vectors
from toolchain import BIN, compile_program, run

TARGETS = {
    64: ["--target=riscv64-linux-gnu", "-march=rv64gc_zba_zbb_zbs_zkn_zks", "-mabi=lp64d"],
    32: ["--target=riscv32-unknown-elf", "-march=rv32imc_zba_zbb_zbs_zkn_zks", "-mabi=ilp32"],
}
# Each kernel, and an instruction that it must be given.
NAMES = {
    "aes": r"aes(64esm|32esmi)",
    "sha256": "sha256sum0",
    "sha512": "sha512sum0r?",
    "sm3": "sm3p0",
    "sm4": "sm4ed",
}


@both_widths
def test_gnu_as_assembles_the_output_and_qemu_runs_it_without_a_plugin(xlen, tmp_path):
    includes = prepare(load_suite("kernels"), xlen).include_flags()
    flags = [*TARGETS[xlen], *includes, "-O2", "-fcrypto-idioms", "-fno-addrsig", "-S"]
    for name, instruction in NAMES.items():
        assembly = run(BIN / "clang", *flags, KERNELS / name / f"{name}.c", "-o-").stdout
        assert re.search(rf"\t{instruction}\t", assembly), name
        assert not re.search(r"xcrypt|\bcx\.", assembly, re.IGNORECASE)
        # Debian 12's assembler is older than Zca and Zaamo, which the attribute spells out.
        assembly = re.sub(r"\t\.attribute\t5,.*\n", "", assembly)
        run(
            "riscv64-linux-gnu-as", *TARGETS[xlen][1:], "-o", tmp_path / f"{name}.o", input=assembly
        )

    # The runner also names the kernels that are not asked for.
    link = [*includes, "-Wl,--unresolved-symbols=ignore-all"]
    sources = [INPUTS / "runner.c", *tmp_path.glob("*.o")]
    program = compile_program(sources, tmp_path / "runner", *link, xlen=xlen)
    qemu = [LIBEXEC / f"qemu-riscv{xlen}", "-cpu", f"rv{xlen},zkn=true,zks=true", program]
    requests, outputs = zip(*(c for c in published_vectors() if c[0].kernel in NAMES), strict=True)
    assert {request.kernel for request in requests} == set(NAMES)
    assert ask(qemu, requests) == list(outputs)
