import csv
import json
import shutil
import signal
import subprocess
import time
from dataclasses import replace
from statistics import geometric_mean
from xml.etree import ElementTree

import psutil
import pytest

from command import COMMAND, INPUTS, bench_rows, crypto_ext, refusal
from crypto_ext.bench.measure import Row, measure
from crypto_ext.bench.plan import Selection, make_plan
from crypto_ext.bench.suite import load_suite, shipped_suites
from crypto_ext.bench.text import as_table, by_setting
from crypto_ext.commands.shared.kernels import choose_suites
from crypto_ext.errors import Error
from crypto_ext.running import timing

QUICK = ["--mcpu", "cx-1w", "--bytes", "64"]
ROW = Row("s", "a", "cx-1w", 64, "rotates", "full", 4096, 1, 2, 8000, 2000, "cx-1w", "encrypt")
PROCESS = "void bench_process(const uint8_t *in, uint8_t *out, size_t size) {\n"


@pytest.fixture
def suite(tmp_path):
    return shutil.copytree(INPUTS / "xtea", tmp_path / "my suite, $v2")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def sabotage(suite, statement):
    """Adds a statement to the driver, in the build with the flag only."""
    edit(suite / "driver.c", PROCESS, f"{PROCESS}#ifdef __riscv_xcryptrot\n{statement}\n#endif\n")


def plan_for(suite, cores=("cx-1w",), exts=("full",)):
    selection = Selection([load_suite(str(suite))], None, cores, [64], ["rotates"], exts, [64])
    return make_plan(selection).comparisons


def test_a_users_suite_gets_a_row_with_the_documented_fields(suite):
    (row,) = bench_rows("--suite", suite, *QUICK)
    counts = [
        row.pop(f"{side}{n}") for n in ("instructions", "cycles") for side in ("baseline_", "")
    ]
    assert row == {
        "suite": suite.name,
        "kernel": "xtea",
        "mcpu": "cx-1w",
        "xlen": 64,
        "baseline": "rotates",
        "ext": "full",
        "bytes": 64,
        "baseline_mcpu": "cx-1w",
        "direction": "encrypt",
    }
    # 8 blocks of 64 rounds, at 5 to 20 instructions a round: one session and nothing else.
    assert all(8 * 64 * 5 < count < 8 * 64 * 20 for count in counts)


def test_sessions_are_whole_blocks_and_cost_by_their_length():
    argv = ["--mcpu", "cx-1w", "--xlen", "32", "--decrypt", "--bytes", "75,800"]
    short, long = bench_rows("--suite", INPUTS / "xtea", *argv)
    assert (short["bytes"], short["xlen"], short["direction"]) == (80, 32, "decrypt")
    assert long["cycles"] == pytest.approx(10 * short["cycles"], rel=0.02)


def test_the_baseline_is_that_of_its_own_core():
    argv = ["--suite", INPUTS / "xtea", "--bytes", "64"]
    narrow, wide = bench_rows(*argv)
    (mixed,) = bench_rows(*argv, "--mcpu", "cx-4w", "--baseline-mcpu", "cx-1w")
    assert narrow["baseline_cycles"] > wide["baseline_cycles"]
    assert mixed["baseline_cycles"] == narrow["baseline_cycles"]
    assert mixed["cycles"] == wide["cycles"]


def test_profiles_are_rows_and_sub_extensions_combine():
    rows = bench_rows("--suite", INPUTS / "xtea", *QUICK, "--ext", "none,sbox,rot", "--ext", "pax")
    assert [row["ext"] for row in rows] == ["none", "rot,sbox", "pax"]


def test_kept_programs_reproduce_the_row(tmp_path):
    (row,) = bench_rows("--suite", INPUTS / "xtea", *QUICK, "--keep", tmp_path)
    argv = ["--mcpu", "cx-1w", "--function", "bench_session", "--warmup", "1", "--json"]
    program = tmp_path / "xtea.xtea.rv64.cx-1w.rotates.full"
    with (tmp_path / "xtea.encrypt.64.input").open("rb") as steps:
        done = crypto_ext("time", *argv, "--", program, stdin=steps, text=False)
    assert json.loads(done.stdout) == {key: row[key] for key in ("instructions", "cycles")}


def test_traces_are_stored_and_shared_and_repeat_exactly(suite, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    traces = []
    real = timing.time_program
    monkeypatch.setattr(
        timing,
        "time_program",
        lambda *a, **k: traces.append([c.name for c in a[2]]) or real(*a, **k),
    )
    # With one -mtune for both, the cores' programs are the same.
    comparisons = plan_for(suite, cores=["cx-1w", "cx-4w"])
    first = measure(comparisons, ["-mtune=cx-1w"], 1, None)
    assert traces == [["cx-1w", "cx-4w"]] * 2
    assert measure(comparisons, ["-mtune=cx-1w"], 1, None) == first
    assert len(traces) == 2
    monkeypatch.setattr(timing, "fingerprint", lambda: "another model")
    assert measure(comparisons, ["-mtune=cx-1w"], 1, None) == first
    assert len(traces) == 4


def test_any_cxx_suffix_links_the_cxx_library(suite):
    (suite / "extra.C").write_text("int *kept = new int;")
    edit(suite / "suite.toml", '"xtea.c"', '"xtea.c", "extra.C"')
    assert len(bench_rows("--suite", suite, *QUICK)) == 1


def test_an_edit_to_a_header_is_noticed(suite):
    time.sleep(1.1)  # ccache does not keep what it compiled from a header this new.
    bench_rows("--suite", suite, *QUICK)
    edit(suite / "xtea.h", "CYCLES 32", "CYCLES 31")
    assert "wrong output for known answer 1 (encryption)" in refusal(
        "bench", "--suite", suite, *QUICK
    )


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("if (decrypting) return;", "wrong output for known answer 1 (decryption)"),
        ("if (size == 8) chain[0] = 0;", "wrong output for known answer 1 (encryption)"),
        ("if (size == 64) size -= 8;", "the session differs from the baseline's"),
        ("__builtin_trap();", "Illegal instruction"),
        ("no C at all", "cannot compile"),
    ],
)
def test_a_wrong_row_is_an_error_and_the_others_stay(suite, statement, message):
    sabotage(suite, statement)
    done = crypto_ext("bench", "--suite", suite, *QUICK, "--ext", "pax,full", "--json", check=False)
    assert done.returncode == 1
    assert [row["ext"] for row in json.loads(done.stdout)["rows"]] == ["pax"]
    assert "xtea.rv64.cx-1w.rotates.full: " in done.stderr
    assert message in done.stderr


def test_an_interrupt_leaves_nothing_behind(suite, tmp_path, monkeypatch):
    sabotage(suite, "for (;;) {}")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    argv = [COMMAND, "bench", "--suite", suite, *QUICK, "--csv", scratch / "rows.csv"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Timing") for line in process.stderr)
        while not (children := psutil.Process(process.pid).children(recursive=True)):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert process.stderr.read().endswith("crypto-ext: interrupted\n")
    assert not any(child.is_running() for child in children)
    assert not list(scratch.iterdir())


def test_csv_and_chart_keep_a_name_as_text(tmp_path):
    suite = shutil.copytree(INPUTS / "xtea", tmp_path / "=$a$<b>")
    table, chart = tmp_path / "rows.csv", tmp_path / "chart.svg"
    (row,) = bench_rows("--suite", suite, *QUICK, "--csv", table, "--chart", chart)
    (written,) = csv.DictReader(table.read_text().splitlines())
    assert float(written.pop("speedup")) == round(row["baseline_cycles"] / row["cycles"], 4)
    assert written == {key: str(value) for key, value in row.items()} | {"suite": "'=$a$<b>"}
    texts = [element.text for element in ElementTree.parse(chart).findall(".//{*}text")]
    assert {"=$a$<b>", "xtea"} <= set(texts)


def test_table_has_rates_speedups_and_their_geometric_mean():
    lines = as_table([ROW, replace(ROW, kernel="b", cycles=4000)]).splitlines()
    assert lines[3].split() == ["s", "a", "1", "2", "8,000", "2,000", "512.0", "2048.0", "4.00x"]
    assert lines[5].split() == ["s", "geomean", f"{geometric_mean([4, 2]):.2f}x"]


def test_zkn_stands_beside_each_profile():
    rows = [replace(ROW, ext="pax"), replace(ROW, suite="zkn", ext="zkn"), ROW]
    assert [set(suites) for suites in by_setting(rows).values()] == [{"s", "zkn"}] * 2
    assert list(by_setting(rows[1:2])) == ["cx-1w, RV64: zkn against rotates, 4096-byte session"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--kernel", "aes"], "unknown kernel 'aes'; choose from aes128, aes192"),
        (["--mcpu", "cx-1w,big"], "unknown core 'big'; choose from cx-1w"),
        (["--baseline-mcpu", "big"], "unknown core 'big'"),
        (["--suite", "nettle"], "unknown suite 'nettle'; choose from kernels"),
        (["--suite", INPUTS], "has no suite.toml"),
        (["--ext", "zkn"], "unknown extension 'zkn'; choose from none, burke"),
        (["--baseline", "fast"], "choose from base, rotates, bitmanip"),
        (["--xlen", "256"], "choose from 32, 64, 128"),
        (["--xlen", "128", "--mcpu", "cx-4w"], "128-bit words need cx-1w-128"),
        (["--xlen", "128", "--ext", "burke"], "only on-chip tables"),
        (["--bytes", "0"], "from 1 to 1048576"),
        (["--bytes", "1048577"], "from 1 to 1048576"),
        (["--kernel", "rc4,"], "has an empty item"),
        (["--chart", "x.gif"], "choose from svg, png, pdf"),
        (["--csv", "missing/x.csv"], "there is no folder missing"),
        (["--suite", "bearssl", "--kernel", "idea"], "bearssl has no idea"),
        (["--suite", "libcrypto++", "--xlen", "32"], "libcrypto++ cannot be built for RV32"),
        (["--kernel", "md5", "--decrypt"], "hash functions have no decryption"),
    ],
)
def test_refuses_bad_options(options, message):
    assert message in refusal("bench", *options)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "version: missing"),
        ("version = 1", "version = 2", "reads version 1"),
        ("version = 1", "version = ", "line 1"),
        ("version = 1", "version = 1\nbaseline = 'mine'", "baseline: must be one of kernels"),
        ("version = 1", "version = 1\nbaseline = 'kernels'", "baseline suite kernels lacks it"),
        ("sources", "source", "kernels.xtea.source: unknown key"),
        ('["xtea.c"]', '"xtea.c"', "kernels.xtea.sources: must be an array"),
        ('["xtea.c"]', "[1]", "kernels.xtea.sources[0]: must be a string"),
        ('"xtea.c"', '"$source/xtea.c"', "may only use $root, $suite, $xlen"),
        ('driver = "driver.c"', "", "kernels.xtea.driver: missing"),
        ("kernels.xtea", "kernels.tea", "kernels.tea: add [algorithms.tea]"),
        ("kernels.xtea", "kernels.XTEA", "lower-case"),
        ("algorithms.xtea", "algorithms.des", "algorithms.des: is built in"),
        ('"block"', '"cipher"', "algorithms.xtea.kind: must be one of block, stream, hash"),
        ("block_size = 8", "block_size = 0", "block_size: must be from 1"),
        ('"41424344', '"4142434', "answers[0].input: must be pairs of hexadecimal digits"),
        ('"41424344', '"414243', "answers[0].input: must have 8 bytes, not 7"),
    ],
)
def test_names_the_error_in_a_manifest(suite, old, new, message):
    edit(suite / "suite.toml", old, new)
    with pytest.raises(Error) as error:
        load_suite(str(suite))
    assert str(error.value).startswith(f"{suite / 'suite.toml'}: ")
    assert message in str(error.value)


def test_names_a_missing_source(suite):
    (suite / "xtea.c").unlink()
    assert "xtea.c, which does not exist" in refusal("bench", "--suite", suite)


def test_a_manifest_saved_on_windows_reads_the_same(suite):
    clean = load_suite(str(suite))
    manifest = suite / "suite.toml"
    manifest.write_text(manifest.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_suite(str(suite)) == clean


@pytest.mark.parametrize("direction", [[], ["--decrypt"]])
def test_128_bit_words_take_aes_past_the_paper(direction):
    options = ["--suite", "kernels,hand", "--kernel", "aes128", "--mcpu", "cx-1w", *direction]
    rows = bench_rows(*options, "--xlen", "64,128")
    for scalar, vector in zip(rows[:2], rows[2:], strict=True):
        assert (vector["xlen"], vector["mcpu"], vector["ext"]) == (128, "cx-1w-128", "full")
        assert vector["baseline_cycles"] == scalar["baseline_cycles"]
        assert vector["cycles"] < min(scalar["cycles"], vector["baseline_cycles"] / 6.09)


def test_all_suites_means_the_cipher_suites():
    names = {suite.name for suite in choose_suites(["all"])}
    assert names == set(shipped_suites()) - {"public-key"}
