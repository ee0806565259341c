"""-xcrypt-mark-regions adds comments to the assembly, and changes nothing else."""

import pytest

from toolchain import BIN, ROOT, run

ON_CHIP = "-mcrypto-ext=full -mtune=cx-1w"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("on-chip-loops", "-mtune=cx-1w"),
        ("on-chip-loops", ON_CHIP),
        ("on-chip-resident", f"{ON_CHIP} --target=riscv32-unknown-elf"),
        ("constant-time", f"{ON_CHIP} -mcrypto-ext-constant-time"),
        ("copy-tables", "-mcrypto-ext=burke"),
        ("mulmod", "-mcrypto-ext=burke"),
        ("carryless", "-mcrypto-ext -march=rv64gc_zbkc"),
    ],
)
def test_marks_change_no_code(name, flags):
    source = ROOT / "test" / "Passes" / f"{name}.c"
    command = [BIN / "clang", "-O2", "-w", "-gline-tables-only", *flags.split(), "-S", source]
    plain = run(*command, "-o", "-").stdout.splitlines()
    marked = run(*command, "-o", "-", "-mllvm", "-xcrypt-mark-regions").stdout.splitlines()
    assert len(marked) > len(plain)
    assert [line for line in marked if not line.startswith("\t# xcrypt-")] == plain
