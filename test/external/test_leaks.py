"""No source line has a secret-dependent branch or address with the flag and not without it."""

import pytest

from crypto_ext import cores
from crypto_ext.bench.plan import Build
from crypto_ext.bench.suite import load_suite, shipped_suites
from crypto_ext.ct_check import Verdict
from crypto_ext.ct_ciphers import PARTS, Secrets, check_ciphers
from crypto_ext.target import Target

SECRETS = Secrets(runs=4, size=4096, seed=0)
# Those of plain C, where the compiler makes the choices.
SUITES = [
    suite for suite in map(load_suite, shipped_suites()) if suite.package or suite.name == "kernels"
]


def leaks_by_part(suite, kernel, xlen, core, parts):
    """Maps each part to its leaks without the flag and with it."""
    targets = [Target(xlen, "rotates", core, ext) for ext in (None, "full")]
    builds = [Build(suite, kernel, target, cores.load(core)) for target in targets]
    leaks = {}
    for (_, part), verdict in check_ciphers(builds, parts, SECRETS, []).items():
        assert isinstance(verdict, Verdict), f"{part}: {verdict}"
        found = {(leak.kind, leak.caller or leak.place) for leak in verdict.leaks}
        leaks.setdefault(part, []).append(found)
    return leaks


def kinds(leaks):
    return sorted({kind for kind, _ in leaks})


@pytest.mark.parametrize(
    ("kernel", "before", "after"),
    [("aes128", ["address"], ["address"]), ("idea", ["branch"], []), ("chacha20", [], [])],
)
def test_encryption_gains_no_leak(kernel, before, after):
    off, on = leaks_by_part(load_suite("kernels"), kernel, 64, "cx-4w", ["encrypt"])["encrypt"]
    assert (kinds(off), kinds(on)) == (before, after)
    assert on <= off


@pytest.mark.full
@pytest.mark.parametrize(
    ("suite", "kernel", "xlen", "core"),
    [
        pytest.param(suite, kernel, xlen, core, id=f"{suite.name}-{kernel}-rv{xlen}")
        for suite in SUITES
        for kernel in suite.kernels
        for xlen, core in [(64, "cx-4w"), *([] if suite.package else [(32, "cx-1w")])]
    ],
)
def test_no_part_gains_a_leak(suite, kernel, xlen, core):
    leaks = leaks_by_part(suite, kernel, xlen, core, PARTS)
    for part, (off, on) in leaks.items():
        print(f"{part}: {len(off)} lines {kinds(off)} without the flag, {len(on)} {kinds(on)} with")
    assert not {part: on - off for part, (off, on) in leaks.items() if on - off}
