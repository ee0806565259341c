"""Flags that cannot work say why, first and once, and leave a way to bring what is missing."""

import pytest

from command import crypto_ext
from toolchain import BIN, run

RV32 = "--target=riscv32-unknown-elf"
PROGRAM = "int total; int main(int n, char **v) { return total += n << n; }"


def link(tmp_path, flags, code=PROGRAM, **options):
    (tmp_path / "program.c").write_text(code)
    return run(BIN / "clang", "program.c", *flags.split(), cwd=tmp_path, **options)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("-fsanitize=thread", "only the libraries of -fsanitize=address and =undefined"),
        ("-fsanitize=fuzzer", "only the libraries of -fsanitize=address and =undefined"),
        ("-fsanitize=leak", "needs ptrace"),
        ("-fsanitize=memory", "unsupported option '-fsanitize=memory' for target"),
        ("-fsanitize=address -shared-libsan", "leave out -shared-libsan"),
        (f"{RV32} --driver-mode=g++ -Wno-deprecated", "no C++ library for RV32"),
        (f"{RV32} -shared", "unsupported option '-shared' for target"),
        (f"{RV32} -fsanitize=address", "RV32 has no sanitizer libraries"),
        (f"{RV32} -fsanitize=fuzzer", "RV32 has no sanitizer libraries"),
        (f"{RV32} -fsanitize=thread", "RV32 has no sanitizer libraries"),
        (f"{RV32} -fsanitize=undefined", "add -fsanitize-trap"),
        (f"{RV32} -fsanitize=undefined -flto", "add -fsanitize-trap"),
        (f"{RV32} -fsanitize=shift -fsanitize-minimal-runtime", "add -fsanitize-trap"),
        (f"{RV32} --coverage", "RV32 has no library for coverage"),
        (f"{RV32} -fprofile-instr-generate", "RV32 has no library for coverage"),
    ],
)
def test_says_why(tmp_path, flags, reason):
    errors = link(tmp_path, flags, check=False).stderr
    assert reason in errors.splitlines()[0]
    assert errors.count(reason) == 1
    assert not (tmp_path / "a.out").exists()


def test_an_rv32_program_may_bring_its_own_handler(tmp_path):
    handler = "void _exit(int); void __ubsan_handle_shift_out_of_bounds(void) { _exit(42); }"
    link(tmp_path, f"{RV32} -fsanitize=shift", PROGRAM + handler)
    assert crypto_ext("run", tmp_path / "a.out", *["word"] * 31, check=False).returncode == 42


def test_an_rv32_program_may_bring_its_own_cxx_library(tmp_path):
    for name in ("c++", "c++abi", "unwind"):
        run(BIN / "llvm-ar", "rc", tmp_path / f"lib{name}.a")
    link(tmp_path, f"{RV32} --driver-mode=g++ -L.")
    assert crypto_ext("run", tmp_path / "a.out", check=False).returncode == 2
