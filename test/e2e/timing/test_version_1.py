"""The first release's cores and core files keep their cycles.

cycles.json has what that release counted for mix.s. printed.toml is its output for cx-2w, with a
wider issue_width.
"""

import json
from pathlib import Path

from cases import both_widths

FOLDER = Path(__file__).with_name("Inputs") / "version-1"


@both_widths
def test_cycles_are_those_of_the_first_release(measure, monkeypatch, xlen):
    monkeypatch.chdir(FOLDER)
    expected = json.loads(Path("cycles.json").read_text())
    timings = measure(Path("mix.s").read_text(), expected, main="cx.ptlclr; jal f", xlen=xlen)
    assert {core: timing.cycles for core, timing in timings.items()} == {
        core: cycles[str(xlen)] for core, cycles in expected.items()
    }
