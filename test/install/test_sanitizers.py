"""Sanitizers and coverage."""

import re
import signal

import pytest

from command import crypto_ext
from toolchain import BIN, ROOT, STOCK_BIN, run

RV32 = "--target=riscv32-unknown-elf"
SHIFT = "volatile unsigned x; int main(int n, char **v) { x >>= 30 + n; }"


def test_the_address_sanitizer_sees_a_fault_and_none_in_the_rewrites(build):
    program = build("-fsanitize=address,undefined")
    assert (
        "cx.sbox"
        in run(BIN / "llvm-objdump", "--disassemble-symbols=encrypt_blocks", program).stdout
    )
    assert crypto_ext("run", program).stderr == ""
    done = crypto_ext("run", program, "65", check=False)
    assert done.returncode == 1
    assert re.search(r"SUMMARY: .*stack-buffer-overflow .*cipher\.c:\d+", done.stderr)


@pytest.mark.parametrize(
    ("flags", "status", "report"),
    [
        (["-fno-sanitize-recover"], 1, "shift exponent 32 is too large"),
        (["-fsanitize-minimal-runtime"], 0, "ubsan: shift-out-of-bounds"),
        (["-fsanitize-trap", RV32], -signal.SIGILL, ""),
    ],
)
def test_the_undefined_behaviour_sanitizer(build, tmp_path, flags, status, report):
    program = build("-fsanitize=undefined", *flags, code=SHIFT)
    assert crypto_ext("run", program).stderr == ""
    done = crypto_ext("run", program, "one more", check=False, cwd=tmp_path)
    assert done.returncode == status
    assert report in done.stderr


def test_coverage_counts_the_lookups(build, tmp_path):
    crypto_ext("run", build("--coverage"))
    (counts,) = tmp_path.glob("*cipher.gcda")
    listing = run(STOCK_BIN / "llvm-cov", "gcov", "--stdout", counts, cwd=ROOT).stdout
    assert re.search(rf"^ *{64 * 16}: *\d+:.*table\[3\]\[x", listing, re.M)


def test_control_flow_integrity_stops_a_call_of_the_wrong_type(build, tmp_path):
    code = """
        void right(void) {} void wrong(int n) {}
        void (*volatile calls[])(void) = {right, (void (*)(void))wrong};
        int main(int n, char **v) { calls[n - 1](); }
    """
    program = build("-fsanitize=cfi", "-flto", "-fvisibility=hidden", code=code)
    crypto_ext("run", program)
    done = crypto_ext("run", program, "one more", check=False, cwd=tmp_path)
    assert done.returncode == -signal.SIGILL
