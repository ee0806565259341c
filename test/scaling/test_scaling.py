"""The time and memory that the idiom passes take grow in proportion to a function's size."""

import re

import pytest

from cases import full
from scaling.huge import SHAPES, generate
from toolchain import BIN, run, run_for_peak

SMALL, LARGE = 200, 2000
# Quadratic growth would be ten times linear. Caches and noise account for less than this.
SLACK = 2.5
# Below these, differences are mostly noise.
LEAST_SECONDS, LEAST_KIB = 0.03, 2048
RETRIES = 4
# The optimiser itself is far from linear here, so the short test runs only a little of it.
LIGHT = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate))"
CASES = [
    *((shape, "cx-4w" if shape == "feistel" else "cx-1w", LIGHT) for shape in SHAPES),
    *(full(shape, core, "default<O2>") for shape in SHAPES for core in ("cx-1w", "cx-4w")),
]


def prepare(source, core, pipeline, output):
    flags = ["-O2", "-mcrypto-ext", f"-mtune={core}", "-mno-scalar-strict-align"]
    raw = output.with_suffix(".raw")
    flags += ["-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"]
    run(BIN / "clang", *flags, "-xc", "-", "-o", raw, input=source)
    run(BIN / "opt", f"-passes={pipeline}", raw, "-o", output)
    return output


def measure(module, passes):
    """The CPU-seconds spent in `passes`, and the peak of memory in KiB."""
    options = ["-time-passes", "-disable-output", "-disable-verify"]
    done, peak = run_for_peak(BIN / "opt", f"-passes={passes}", *options, module)
    return float(re.search(r"Total Execution Time: (\S+)", done.stderr)[1]), peak


def added_cost(module):
    seconds, peak = measure(module, "xcrypt-idioms")
    return seconds, peak - measure(module, "no-op-module")[1]


@pytest.mark.parametrize(("shape", "core", "pipeline"), CASES, ids=lambda text: text[:8])
def test_growth_is_linear(shape, core, pipeline, tmp_path, record_property):
    modules = [
        prepare(generate(shape, idioms), core, pipeline, tmp_path / f"{idioms}.bc")
        for idioms in (SMALL, LARGE)
    ]
    (small_time, small_memory), (time, memory) = costs = [*map(added_cost, modules)]
    record_property("costs", costs)
    limit = SLACK * LARGE / SMALL
    assert memory <= limit * max(small_memory, LEAST_KIB)
    # A busy machine only adds to a time, so the least is the truest. The small function runs
    # again too, which can only tighten the limit.
    for _ in range(RETRIES):
        if time <= limit * max(small_time, LEAST_SECONDS):
            break
        small_again, again = (measure(module, "xcrypt-idioms")[0] for module in modules)
        small_time, time = min(small_time, small_again), min(time, again)
    assert time <= limit * max(small_time, LEAST_SECONDS)


def test_a_peak_leaves_out_the_test_runners_memory():
    _, peak_kib = run_for_peak("true")
    assert 0 < peak_kib < 8192
