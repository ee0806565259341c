"""A seeded slice of the fuzzer, a long campaign, and faults that the fuzzer must notice."""

import re
import sys
from functools import cache

import pytest

from fuzz.campaign import Findings, Program
from fuzz.configuration import flags_for
from fuzz.generator import generate
from toolchain import ROOT, run

FUNCTIONS = range(1, 51)
REWRITES = [
    "rotate selected as rol",
    "16-bit rotate selected as pack",
    "rotate-xor selected as cx.rolx$",
    "rotate-xor selected as cx.rolxw",
    "xor-rotate selected as cx.xrol$",
    "xor-rotate selected as cx.xrolw",
    "bit permutation selected as cx.xbox",
    "bit permutation selected as shifts",
    "byte swap selected as rev8",
    "selected as one load",
    "selected as word operations",
    "cx.sbox$",
    *(f"cx.sboxa.{size}" for size in "bhwd"),
    "widened to 256 entries",
    "with a sync before the loop",
    "cx.mulmod$",
    "cx.mulmod, behind a check",
    "copied to aligned storage",
    *(
        f"as cx.{name}, {when}"
        for name in ("ptlu", "ptlux")
        for when in ("always", "once it has been used", "when the loop runs")
    ),
    "cx.ptlus, two words to a register",
    "cx.ptlux, two words to a register",
]
REFUSALS = [
    "its halves overlap when the count is 0",
    "not provably a product modulo 65537",
    "an operand may have bits above 15",
    "bits above 15 of the result are used",
    "the load is volatile or atomic",
    "the rest is not known to exist",
    "the loop may reach the table through another pointer",
    "the loop writes only some of the table's entries",
    "the table's size is not known",
]
# Some rewrites need options that a short campaign seldom draws together.
RARE_OPTIONS = [
    ["-O2", "-mno-scalar-strict-align", "-mcrypto-ext=pax", "-mtune=cx-1w"],
    ["-O2", "-mno-scalar-strict-align", "-mcrypto-ext=burke", "-mtune=cx-4w"],
]


def campaign(seeds, folder):
    findings = Findings()
    for seed in seeds:
        program = Program(seed, FUNCTIONS, folder)
        drawn = [flags_for(2 * seed), flags_for(2 * seed + 1)]
        for flags in drawn + (RARE_OPTIONS if seed % 4 == 1 else []):
            program.check(flags, findings)
    assert not findings.failures, "\n".join(map(str, findings.failures))
    return findings


def absent(patterns, counts):
    return [p for p in patterns if not any(re.search(p, message) for message in counts)]


def test_slice_agrees_with_native_code_and_reaches_every_rewrite(tmp_path):
    findings = campaign(range(8), tmp_path)
    assert absent(REWRITES, findings.selected) == []
    assert absent(REFUSALS, findings.missed) == []


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, 400, 20))
def test_long_campaign(first, tmp_path):
    campaign(range(first, first + 20), tmp_path)


def test_slice_covers_every_option():
    flags = {flag for number in range(16) for flag in flags_for(number)}
    assert flags >= {
        *("-O1", "-O2", "-O3", "-Os", "-Oz", "-flto", "-flto=thin", "-mcrypto-ext-constant-time"),
        *("--target=riscv32-unknown-elf", "--target=riscv64-linux-gnu"),
        *(f"-mcrypto-ext={profile}" for profile in ("none", "burke", "pax", "full")),
        *(f"-mtune={core}" for core in ("cx-1w", "cx-4w", "cx-4w-plus")),
        *("-mscalar-strict-align", "-mno-scalar-strict-align"),
    }


def test_a_function_is_the_same_alone_as_among_others():
    alone = generate(5, [7])
    body = alone[alone.index("u64 f7(") : alone.index("const struct Subject")]
    assert body in generate(5, range(1, 10))
    assert body not in generate(6, range(1, 10))


def test_command_reports_a_failed_build_and_how_to_repeat_it():
    options = ["--seed", 3, "--programs", 1, "--only", 2, "--flags=-mcrypto-ext=bogus"]
    done = run(sys.executable, ROOT / "test" / "fuzz", *options, check=False)
    assert done.returncode == 1
    assert "seed 3, whole program: the compiler exited with 1" in done.stdout
    assert "--flags=-mcrypto-ext=bogus" in done.stdout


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
BURKE = ("-mcrypto-ext=burke", "-mtune=cx-4w-plus")
FULL = ("-mcrypto-ext=full", "-mtune=cx-1w")


@pytest.fixture(scope="module")
def differences_after(tmp_path_factory):
    program = Program(1, range(1, 61), tmp_path_factory.mktemp("faults"))
    source, executable = program.folder / "changed.s", program.folder / "changed"

    @cache
    def assembly(flags):
        options = ["-O2", "-mno-scalar-strict-align", "-S", *flags]
        assert program.build(program.source, source, options) == ""
        return source.read_text()

    def substitute(flags, pattern, replacement):
        changed, count = re.subn(pattern, replacement, assembly(flags), flags=re.MULTILINE)
        assert count
        source.write_text(changed)
        assert program.build(source, executable, flags) == ""
        return program.differences(executable, flags)

    return substitute


@pytest.mark.parametrize("flags", [BURKE, FULL], ids=["burke", "full"])
def test_unchanged_assembly_passes(differences_after, flags):
    assert differences_after(flags, r"\bret$", "ret") == []


@pytest.mark.parametrize("fault", FAULTS | ON_CHIP_FAULTS)
def test_planted_fault_is_caught_and_its_function_named(differences_after, fault):
    found = differences_after(BURKE if fault in FAULTS else FULL, *(FAULTS | ON_CHIP_FAULTS)[fault])
    assert found
    assert all(functions for functions, _ in found)
