"""Faults that the fuzzer must notice, planted in the compiler's assembly."""

import re
from functools import cache

import pytest

from fuzz import alignment
from fuzz.kinds import KINDS


def next_count(match):
    return f"{match[1]}{(int(match[2]) + 1) % 4}"


# What a wrong pass could emit, as a substitution in the assembly of a right one.
FAULTS = {
    "rolx by another count": (r"(cx\.rolxw?\s.*, )(\d+)$", next_count),
    "xrol as rolx": (r"cx\.xrol", "cx.rolx"),
    "rotate the other way": (r"\brol(w?)\b", r"ror\1"),
    "xbox into another byte": (r"(cx\.xbox\s.*, )(\d)$", next_count),
    "mulmod as a plain product": (r"cx\.mulmod", "mul"),
    "sbox on an unaligned table": (r"cx\.sboxa\.w", "cx.sbox"),
    "sbox on another byte": (r"(cx\.sbox\s.*, )(\d)(?=, \d$)", next_count),
    "sbox unaliased in a written table": (r"(cx\.sboxa?\b.*, )1$", r"\g<1>0"),
    "no sync": (r"cx\.sboxsync.*", ""),
    "no byte swap": (r"\brev8\b", "mv"),
}
ON_CHIP_FAULTS = {
    "ptlux without a lane": (r"(cx\.ptlux\s.*, )(\d+)$", lambda m: f"{m[1]}{int(m[2]) & ~1}"),
    "ptlu on another byte": (r"(cx\.ptlu\s[^,]*,[^,]*, 1, \d, )(\d)", next_count),
    "every tag hits": (r"cx\.ptlchk\s(\w+),.*", r"li \1, 0"),
    "the user's tables are taken": (r"cx\.ptlchk\s(\w+),.*", r"\g<0>; andi \1, \1, 2047"),
    "no tag": (r"cx\.ptltag.*", ""),
    "no wipe": (r"cx\.ptlclr", ""),
}
# These need a call that may throw, or may never return.
EXCEPTION_FAULTS = {
    "sync before the call that ends the block": (
        r"(\tcall\t\w*disturbAndThrow\w*\n(?:(?!\tcall|\tb|\tj|\.LBB).*\n)*?)(\tcx\.sboxsync.*\n)",
        r"\2\1",
    ),
}
EDGE_FAULTS = {
    "key read before a call that spins": (
        r"\tcall\tf\d+_1\n(?:(?!\tcall|\tb|\tj|\.LBB).*\n)*?\tlwu?\t\w+, (\d\d?\(s\d+\))\n",
        r"lw zero, \1\n\g<0>",
    ),
    "word read for a byte": (r"\tlbu\t\w+, (\d+\(\w+\))$", r"lw zero, \1\n\g<0>"),
}
# The results stay right, so only the traps can show this.
STREAM_FAULTS = {
    "every buffer counts as aligned": (r"\tandi\t(\w+), \w+, [37]$", r"li \1, 0"),
}
BURKE = ("-mcrypto-ext=burke", "-mtune=cx-4w-plus")
FULL = ("-mcrypto-ext=full", "-mtune=cx-1w")
# The kind of program, its functions and flags, and the faults to plant in it.
GROUPS = {
    "burke": ("c", 60, BURKE, FAULTS),
    "full": ("c", 60, FULL, ON_CHIP_FAULTS),
    "exceptions": ("c++", 12, BURKE, EXCEPTION_FAULTS),
    "edges": ("edges", 15, BURKE, EDGE_FAULTS),
    "streams": ("streams", 2, (*FULL, alignment.STRICT), STREAM_FAULTS),
}


@pytest.fixture(scope="module")
def differences_after(tmp_path_factory):
    @cache
    def generate(kind, functions):
        return KINDS[kind](1, range(1, functions + 1), tmp_path_factory.mktemp("faults"))

    @cache
    def assembly(program, flags):
        options = ["-O2", "-mno-scalar-strict-align", "-S", *flags, *program.language]
        return program.clang(program.folder / "right.s", *options, program.sources[0]).read_text()

    def substitute(group, pattern, replacement):
        kind, functions, flags, _ = GROUPS[group]
        program = generate(kind, functions)
        text, count = re.subn(pattern, replacement, assembly(program, flags), flags=re.MULTILINE)
        assert count
        source, executable = program.folder / "changed.s", program.folder / "changed"
        source.write_text(alignment.with_traps(text) if alignment.STRICT in flags else text)
        program.link(executable, flags, "-static", source)
        return program.differences(executable, flags)

    return substitute


@pytest.mark.parametrize("group", GROUPS)
def test_unchanged_assembly_passes(differences_after, group):
    assert differences_after(group, r"\bret$", "ret") == []


@pytest.mark.parametrize(
    ("group", "fault"), [(group, fault) for group in GROUPS for fault in GROUPS[group][-1]]
)
def test_planted_fault_is_caught_and_its_function_named(differences_after, group, fault):
    found = differences_after(group, *GROUPS[group][-1][fault])
    assert found
    assert all(functions for functions, _ in found)


def test_a_misaligned_access_is_named(differences_after):
    found = differences_after("streams", *STREAM_FAULTS["every buffer counts as aligned"])
    assert alignment.MISALIGNED in found[0][1]
