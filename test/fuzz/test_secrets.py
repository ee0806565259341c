"""No warning, so ct-check passes: the long campaign, and that a broken promise is found."""

import pytest

from fuzz.campaign import check_program, drawn_flags, generate_programs
from fuzz.configuration import CONSTANT_TIME, secret_flags_for
from fuzz.generators.secrets import leaks
from fuzz.program import Findings


@pytest.mark.full
def test_five_thousand_functions_have_no_silent_leak_on_either_width(tmp_path):
    findings = Findings()
    for program in generate_programs("secrets", 0, 50, range(1, 101), tmp_path):
        check_program(program, drawn_flags(program), findings)
    counts = findings.counted
    print(*(f"{count} {what}" for what, count in counts.items() if "functions" in what), sep="\n")
    assert not findings.failures, "\n".join(map(str, findings.failures))
    assert counts["functions that drew no warning"] > 2 * counts["functions that warned"]
    assert counts["functions that warned and leaked"] > 0.8 * counts["functions that warned"]
    assert [f.__name__ for f in leaks.FAMILIES if not counts[f"leaks seen in {f.__name__}"]] == []


@pytest.mark.parametrize(
    ("flag", "failure"),
    [("-Wno-constant-time", "silent leak"), ("-Dconst=const volatile", "is not cured")],
)
def test_broken_promise_is_found(tmp_path, flag, failure):
    findings = Findings()
    (program,) = generate_programs("secrets", 0, 1, range(1, 13), tmp_path)
    check_program(program, [["-O2", "-mcrypto-ext", CONSTANT_TIME, flag]], findings)
    assert findings.failures
    assert all(failure in each.what for each in findings.failures), findings.failures


@pytest.mark.parametrize("width", [0, 1])
def test_each_width_meets_every_option(width):
    flags = " ".join(" ".join(secret_flags_for(2 * turn + width)) for turn in range(12))
    levels = ["-O1", "-O2", "-O3", "-Os", "-Oz"]
    others = ["-fcrypto-idioms", "zbb", "zicond", "gcv", "sifive-7", "-flto ", "-flto=thin"]
    assert [option for option in [*levels, *others] if option not in flags] == []
