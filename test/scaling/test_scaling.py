"""The time and memory that the idiom passes take grow in proportion to a function's size."""

import re

import pytest

from cases import full
from scaling.huge import RATIFIED_SHAPES, SHAPES, generate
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
TARGETS = {
    "rv64": ["-march=rv64gc_zba_zbb_zbs_zkn_zks", "-mtune=cx-1w"],
    "rv32": ["--target=riscv32-unknown-elf", "-march=rv32imc_zbb_zkn_zks", "-mtune=cx-4w"],
}
RATIFIED_CASES = [
    # These idioms take several times as long to compile as the others.
    *((shape, "rv64", 0.5) for shape in RATIFIED_SHAPES),
    # Four idioms make a round of AES.
    *(full(shape, target, 4) for shape in RATIFIED_SHAPES for target in ("rv64", "rv32")),
]


def prepare(source, options, pipeline, output):
    flags = ["-O2", *options, "-mno-scalar-strict-align"]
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


def check_growth(modules, record_property):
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


@pytest.mark.parametrize(("shape", "core", "pipeline"), CASES, ids=lambda text: text[:8])
def test_growth_is_linear(shape, core, pipeline, tmp_path, record_property):
    modules = [
        prepare(generate(shape, n), ["-mcrypto-ext", f"-mtune={core}"], pipeline, tmp_path / f"{n}")
        for n in (SMALL, LARGE)
    ]
    check_growth(modules, record_property)


@pytest.mark.parametrize(("shape", "target", "scale"), RATIFIED_CASES)
def test_selecting_ratified_instructions_is_linear(shape, target, scale, tmp_path, record_property):
    options = ["-fcrypto-idioms", *TARGETS[target]]
    modules = [
        prepare(generate(shape, int(n * scale)), options, LIGHT, tmp_path / f"{n}")
        for n in (SMALL, LARGE)
    ]
    check_growth(modules, record_property)
    # Giving up would be linear too.
    selected = run(BIN / "opt", "-passes=xcrypt-idioms", "-S", modules[-1]).stdout
    calls = re.findall(r"call .*@llvm\.riscv\.(?:v?aes|sm4|sha)", selected)
    assert len(calls) >= LARGE * scale / 5


def test_a_peak_leaves_out_the_test_runners_memory():
    _, peak_kib = run_for_peak("true")
    assert 0 < peak_kib < 8192
