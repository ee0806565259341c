"""bench never times old code: a cache key covers all that counts, or nothing is cached."""

import time

import pytest

from command import bench_rows, refusal
from crypto_ext.bench.measure import measure
from crypto_ext.bench.plan import Selection, make_plan
from crypto_ext.bench.suite import load_suite
from crypto_ext.running import timing
from own_suite import QUICK, add_keys, copy_suite, edit, start_process_with

WRONG = "wrong output for known answer 1"
MD5 = ["--suite=kernels", "--kernel=md5", *QUICK]


@pytest.fixture
def suite(tmp_path):
    return copy_suite(tmp_path)


def cycles_from(suite, declaration):
    edit(suite / "xtea.h", "#define XTEA_CYCLES 32", declaration)


def noticed(argv, change):
    time.sleep(1.1)  # ccache does not keep what it compiled from a header this new.
    bench_rows(*argv)
    change()
    return refusal("bench", *argv)


def test_a_file_that_a_generate_command_reads_is_noticed(suite):
    cycles_from(suite, '#include "cycles.h"')
    add_keys(
        suite,
        'includes = ["$generated"]\ngenerate.commands = [["cp", "$suite/cycles.in", "cycles.h"]]',
    )
    source = suite / "cycles.in"
    source.write_text("#define XTEA_CYCLES 32")
    assert WRONG in noticed(["--suite", suite, *QUICK], lambda: edit(source, "32", "31"))


@pytest.mark.full
def test_a_variable_that_a_generate_command_reads_is_noticed(suite, monkeypatch):
    cycles_from(suite, '#include "cycles.h"')
    command = '["sh", "-c", "echo \\\\#define XTEA_CYCLES $${N:-32} > cycles.h"]'
    add_keys(suite, f'includes = ["$generated"]\ngenerate.commands = [{command}]')
    assert WRONG in noticed(["--suite", suite, *QUICK], lambda: monkeypatch.setenv("N", "31"))


@pytest.mark.full
def test_a_header_behind_has_include_is_noticed(suite):
    cycles_from(suite, '#if __has_include("new.h")\n#error new\n#endif\n#define XTEA_CYCLES 32')
    assert "error: new" in noticed(["--suite", suite, *QUICK], (suite / "new.h").touch)


def test_a_file_that_the_assembler_reads_is_noticed(suite):
    data = suite.parent / "cycles"
    data.write_bytes(bytes([32]))
    cycles_from(suite, "extern const uint8_t cycles;\n#define XTEA_CYCLES cycles")
    start_process_with(
        suite, "", f'__asm__(".data; .globl cycles; cycles: .inc" "bin \\"{data}\\"; .text");'
    )
    assert WRONG in noticed(["--suite", suite, *QUICK], lambda: data.write_bytes(bytes([31])))


def test_a_file_that_the_driver_reads_is_noticed(suite):
    marker = suite.parent / "marker"
    start_process_with(suite, f'if (!access("{marker}", F_OK)) return;', "#include <unistd.h>")
    assert WRONG in noticed(["--suite", suite, *QUICK], marker.touch)


def test_a_header_that_shadows_another_is_noticed_in_a_shipped_suite(tmp_path, monkeypatch):
    monkeypatch.setenv("CPATH", str(tmp_path))
    assert "error: new" in noticed(MD5, lambda: (tmp_path / "string.h").write_text("#error new"))


@pytest.mark.full
def test_a_response_file_is_noticed_in_a_shipped_suite(tmp_path):
    flags = tmp_path / "flags"
    flags.write_text("-O2")
    (before,) = bench_rows(*MD5, f"--cflags=@{flags}")
    flags.write_text("-O0")
    (after,) = bench_rows(*MD5, f"--cflags=@{flags}")
    assert after["flags"].endswith(" -O0")
    assert after["cycles"] > 2 * before["cycles"]


def test_a_shipped_suites_traces_are_stored_and_shared_and_repeat_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr("crypto_ext.bench.sampler.store_dir", lambda: tmp_path)
    traces = []
    real = timing.time_program
    monkeypatch.setattr(
        timing,
        "time_program",
        lambda *a, **k: traces.append([c.name for c in a[2]]) or real(*a, **k),
    )
    cores = ["cx-1w", "cx-4w"]
    selection = Selection(
        [load_suite("kernels")], ["rc4"], cores, [64], ["rotates"], ["full"], [64]
    )
    comparisons = make_plan(selection).comparisons
    # With one -mtune for both, the cores' programs are the same.
    first = measure(comparisons, ["-mtune=cx-1w"], 1, None)
    assert traces == [cores] * 2
    assert measure(comparisons, ["-mtune=cx-1w"], 1, None) == first
    assert len(traces) == 2
    monkeypatch.setattr(timing, "fingerprint", lambda: "another model")
    assert measure(comparisons, ["-mtune=cx-1w"], 1, None) == first
    assert len(traces) == 4
