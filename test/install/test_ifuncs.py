"""Ifuncs link correctly with no further option."""

import pytest

from command import crypto_ext
from toolchain import BIN, run

# Relaxation shortens each call that precedes the resolver.
PROGRAM = """
#include <stdio.h>
static volatile int count;
__attribute__((noinline)) void step(void) { ++count; }
__attribute__((noinline)) int chosen(void) { step(); step(); step(); step(); return 42; }
int (*resolve(void))(void) { return count < 0 ? NULL : chosen; }
__attribute__((noinline)) int decoy(void) { step(); return 0; }
__attribute__((visibility("hidden"), ifunc("resolve"))) int answer(void);
int (*volatile pointer)(void) = POINTER;
int main(void) { printf("%d %d", answer(), pointer() + decoy()); }
"""


@pytest.mark.parametrize("pointer", ["chosen", "answer"])
@pytest.mark.parametrize(
    "flags", ["-pie", "-static", "-flto", "-flto=thin", "--target=riscv32-unknown-elf"]
)
def test_resolver_is_found_after_relaxation(tmp_path, flags, pointer):
    program = tmp_path / "program"
    options = ["-O2", f"-DPOINTER={pointer}", *flags.split()]
    run(BIN / "clang", *options, "-xc", "-", "-o", program, input=PROGRAM)
    assert crypto_ext("run", program, cwd=tmp_path).stdout == "42 42"
    listing = run(BIN / "llvm-objdump", "--disassemble-symbols=chosen", program).stdout
    assert "\tjal\t" in listing, "the link is still relaxed"
