"""Programs with rounds of AES, each aimed at one plausible miscompile.

A trap's first lines name the wrong assumption. After `ALSO:` come the flags with which the same
file is compiled as a second one. Its output must be that of an unoptimised build.
"""

import re
from functools import cache
from pathlib import Path

import pytest

from cases import full
from crypto_ext.toolchain import LIBEXEC
from toolchain import BIN, run

TRAPS = sorted((Path(__file__).parent / "Inputs" / "traps").glob("*.cpp"))
SELECTING = "-fcrypto-idioms -mtune=cx-1w -mno-scalar-strict-align -fverify-intermediate-code"
SCALAR, VECTOR = "-march=rv64gc_zbb_zkn", "-march=rv64gcv_zvkned"
OPTIONS = [
    f"{SCALAR} -O2 -g",
    f"{VECTOR} -O2",
    f"{VECTOR} -O2 -flto=thin",
    f"{VECTOR} -O3 -g -flto",
    f"{SCALAR} -Os -mscalar-strict-align",
]
QUICK = {
    ("guard_pages", OPTIONS[0]),
    ("unusual_functions", OPTIONS[0]),
    ("shift_rows", OPTIONS[1]),
    ("inline_function", OPTIONS[2]),
    ("swapped_buffers", OPTIONS[0]),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    """A trap's output with these options, and the compiler's remarks."""

    @cache
    def outcome(name, options):
        folder = tmp_path_factory.mktemp(name)
        (trap,) = (each for each in TRAPS if each.stem == name)
        command = [BIN / "clang++", "-Rpass=xcrypt-rounds", *options.split()]
        others = []
        for flags in re.findall(r"^// ALSO:(.*)", trap.read_text(), re.M):
            others.append(folder / f"{len(others)}.o")
            run(*command, *flags.split(), "-c", trap, "-o", others[-1])
        built = run(*command, "-static", *others, trap, "-o", folder / "trap")
        processor = "rv64,zkn=true,v=true,zvkned=true"
        return run(
            LIBEXEC / "qemu-riscv64", "-cpu", processor, folder / "trap"
        ).stdout, built.stderr

    return outcome


@pytest.mark.parametrize(
    ("trap", "options"),
    [
        case if case in QUICK else full(*case)
        for case in ((trap.stem, options) for trap in TRAPS for options in OPTIONS)
    ],
)
def test_trap_keeps_its_behaviour(outcome, trap, options):
    expected, _ = outcome(trap, "-O0")
    assert expected.startswith("digest")
    output, remarks = outcome(trap, f"{SELECTING} {options}")
    assert output == expected
    assert "round selected as" in remarks
