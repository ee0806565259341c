"""Full LTO keeps what the flag gains without it."""

import pytest

from command import bench_rows
from crypto_ext.bench.suite import load_suite

SUITES = "kernels", "mbedtls", "libtomcrypt", "openssl"
MOST_CYCLES = 1.02
# These miss that aim; docs/testing.md says why.
KNOWN_MISSES = {
    ("kernels", "sosemanuk"): 1.03,
    ("libtomcrypt", "camellia"): 1.04,
    ("kernels", "hc128"): 1.03,
}


def rows_by_core(suite, kernel, *options):
    setting = "--mcpu=cx-1w,cx-4w", "--xlen=64", "--ext=full", "--jobs=1"
    rows = bench_rows(f"--suite={suite}", f"--kernel={kernel}", *setting, *options)
    return {row["mcpu"]: row for row in rows}


@pytest.mark.full
@pytest.mark.parametrize(
    ("suite", "kernel"), [(suite, name) for suite in SUITES for name in load_suite(suite).kernels]
)
def test_lto_is_at_most_two_percent_behind(suite, kernel):
    without = rows_by_core(suite, kernel)
    for core, row in rows_by_core(suite, kernel, "--cflags=-flto").items():
        # LTO can cost a few moves for each block in code that the flag does not touch.
        anyway = max(0, row["baseline_cycles"] - without[core]["baseline_cycles"])
        print(f"{suite} {kernel} on {core}: {without[core]['cycles']:,} to {row['cycles']:,}")
        most = KNOWN_MISSES.get((suite, kernel), MOST_CYCLES)
        assert row["cycles"] - anyway <= most * without[core]["cycles"]
