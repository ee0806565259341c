"""The estimate that chooses among a round's lowerings agrees with the timer, and never loses."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from cases import full
from crypto_ext.running.timing import time_program
from toolchain import BIN, compile_program, run

SOURCE = Path(__file__).parent / "Inputs" / "estimates.c"
FUNCTIONS = ["words", "bytes", "feistel", "one_word"]
CALLS, WARMUP = 200, 190
# What the estimate adds to a call for its share of a fill, which these calls do not make.
FILL_SHARE = 12
# A block at a time is estimated, so a wide core's overlap of two trips is missed.
TOLERANCE = {"cx-1w": 1.15, "cx-2w": 1.5, "cx-4w": 1.5}
IN_MEMORY = {"full": "burke", "pax": "none"}


def flags_for(core, profile):
    return f"-mtune={core}", f"-mcrypto-ext={profile}", "-mno-scalar-strict-align"


@cache
def estimates(core, profile):
    """For each function whose rounds were selected, its estimated cycles."""
    record = run(
        BIN / "clang", "-O2", *flags_for(core, profile), "-c", SOURCE, "-o", "/dev/null",
        "-fsave-optimization-record", "-foptimization-record-file=/dev/stdout",
    ).stdout  # fmt: skip
    found = re.findall(r"RoundEstimate.*?Function: +(\w+).*?Cycles: +'(\d+)'", record, re.S)
    selected = re.findall(r"Name: +Round\n.*?Function: +(\w+)", record, re.S)
    return {name: int(cycles) for name, cycles in found if name in selected}


@pytest.fixture(scope="module")
def measure(tmp_path_factory):
    @cache
    def build(core, profile):
        output = tmp_path_factory.mktemp("estimates") / "program"
        return compile_program([SOURCE], output, *flags_for(core, profile))

    def cycles(core, profile, function):
        program = build(core, profile)
        done = time_program(
            program, [function], [core], function, warmup_calls=WARMUP, stdout=subprocess.PIPE
        )
        return done.timings[core].cycles / (CALLS - WARMUP)

    return cycles


SETTINGS = [
    *((core, profile) for core in ("cx-1w", "cx-4w") for profile in IN_MEMORY),
    *(full("cx-2w", profile) for profile in IN_MEMORY),
]


@pytest.mark.parametrize(("core", "profile"), SETTINGS)
def test_estimates_are_close_to_the_timer(measure, core, profile):
    ratios = {
        function: (estimate - FILL_SHARE) / measure(core, profile, function)
        for function, estimate in estimates(core, profile).items()
    }
    assert set(ratios) >= (set(FUNCTIONS) if profile == "full" else {"bytes"})
    assert all(1 / TOLERANCE[core] <= ratio <= TOLERANCE[core] for ratio in ratios.values()), ratios


@pytest.mark.parametrize(("core", "profile"), SETTINGS)
def test_no_rewrite_loses(measure, core, profile):
    for function in FUNCTIONS:
        in_memory = measure(core, IN_MEMORY[profile], function)
        assert measure(core, profile, function) <= 1.01 * in_memory, function
