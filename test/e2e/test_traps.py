"""Self-checking programs, each aimed at one plausible miscompile.

A trap's first lines name the wrong assumption, and may hold directives: `FLAGS:` adds compiler
flags, each `ALSO:` first compiles the same file with those, and `LINK:` replaces `-static`.
"""

import re
from pathlib import Path

import pytest

from toolchain import BIN, run

TRAPS = sorted((Path(__file__).parent / "Inputs" / "traps").glob("[a-z]*.c*"))
MORE_OPTIONS = [
    *(f"-O2 -mcrypto-ext={profile}" for profile in ("burke", "pax", "none")),
    *(f"-O2 -mcrypto-ext -mtune={core}" for core in ("cx-1w", "cx-4w-plus")),
    *(f"{level} -mcrypto-ext" for level in ("-O1", "-O3", "-Os")),
    *(f"-O2 -mcrypto-ext {lto}" for lto in ("-flto", "-flto=thin")),
    "-O2 -mcrypto-ext -mcrypto-ext-constant-time",
]


def directives(trap, name):
    return [line.split() for line in re.findall(rf"^// {name}:(.*)", trap.read_text(), re.M)]


@pytest.mark.parametrize(
    "options",
    ["-O2 -mcrypto-ext", *(pytest.param(each, marks=pytest.mark.full) for each in MORE_OPTIONS)],
)
@pytest.mark.parametrize("trap", TRAPS, ids=lambda path: path.stem)
def test_trap_keeps_its_behaviour(trap, options, tmp_path):
    command = [BIN / ("clang++" if trap.suffix == ".cpp" else "clang"), *options.split(), trap]
    for flags in directives(trap, "FLAGS"):
        command += flags
    for flags in directives(trap, "ALSO"):
        run(*command, *flags, cwd=tmp_path)
    (link,) = directives(trap, "LINK") or [["-static"]]
    run(*command, *link, "-o", "trap", cwd=tmp_path)
    assert f"{trap.name}: ok" in run(BIN / "crypto-ext", "run", tmp_path / "trap").stdout
