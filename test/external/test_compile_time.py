"""Each flag's cost in compile time. `pytest -rP` shows the figures."""

import pytest

from external.compile_time import measure, total
from external.libraries import LIBRARIES, SETTINGS

MOST_OVERHEAD = 0.05


@pytest.mark.full
@pytest.mark.parametrize("setting", SETTINGS, ids=lambda each: each.name)
def test_flag_adds_little_to_the_library_builds(setting, tmp_path):
    totals = []
    for library in LIBRARIES:
        costs = measure(library, setting, tmp_path)
        totals.append(total(library.name, costs))
        costliest = sorted(costs, key=lambda cost: cost.baseline - cost.extended)[:5]
        print(f"{totals[-1]} in {len(costs)} files", *costliest, sep="\n  ")
    overall = total("all", totals)
    print(overall)
    assert overall.overhead <= MOST_OVERHEAD
