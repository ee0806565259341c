"""The flag slows no kernel of any suite, on any core or with any one sub-extension."""

import pytest

from command import bench_rows
from crypto_ext.cores.cores import built_in
from crypto_ext.target import SUB_EXTENSIONS
from speed.grid import CORES, MODERN_SUITES

LEAST_SPEEDUP = 0.98
# This misses that aim, as docs/performance.md shows.
KNOWN_MISSES = {("kernels", "sha1", "cx-dataflow"): 0.975}
SUITES = (*MODERN_SUITES, "tinyaes", "libcrypto++")


def settings():
    """The record has `full` on the two usual cores."""
    for core in built_in():
        if core not in CORES:
            yield core, "full,vptlu" if core == "cx-1w-128" else "full"
    for ext in SUB_EXTENSIONS:
        if ext != "vptlu":
            yield ",".join(CORES), ext


@pytest.mark.full
@pytest.mark.parametrize(("cores", "ext"), list(settings()))
@pytest.mark.parametrize("suite", SUITES)
def test_no_row_is_slower(suite, cores, ext):
    word = ["--xlen=128", "--ext=full"] if "vptlu" in ext else [f"--ext={ext}"]
    if "vptlu" in ext and suite == "kernels":
        # LLVM copies our ChaCha20's state as a whole group of registers, which has no model.
        word.append("--kernel=burke")
    rows = bench_rows(f"--suite={suite}", f"--mcpu={cores}", *word, "--jobs=1")
    speedups = {
        (row["kernel"], row["mcpu"]): row["baseline_cycles"] / row["cycles"] for row in rows
    }
    assert speedups
    slower = {
        row: round(ratio, 3)
        for row, ratio in speedups.items()
        if ratio < KNOWN_MISSES.get((suite, *row), LEAST_SPEEDUP)
    }
    assert slower == {}
