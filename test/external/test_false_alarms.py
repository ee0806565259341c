"""The manual's count of false alarms is the compiler's, and no list hides a real leak."""

from dataclasses import astuple

import pytest

from external.false_alarms import REAL_LEAKS, TITLES, row, survey
from toolchain import ROOT


@pytest.mark.full
@pytest.mark.parametrize("suite", TITLES)
def test_the_published_count_holds(suite):
    count, left = survey(suite)
    print(*left, sep="\n")
    assert not [leak for leak in REAL_LEAKS[suite] if not any(map(leak.covers, left))]
    manual = (ROOT / "docs" / "constant-time.md").read_text()
    assert row(TITLES[suite], *astuple(count)) in manual.splitlines()
