"""An output never costs an input or an earlier result, and a user's names stay text in it."""

import csv
import os
import resource
import shutil
import stat
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from command import COMMAND, INPUTS, crypto_ext, refusal
from crypto_ext.support.columns import format_columns
from crypto_ext.support.files import write_together
from crypto_ext.support.words import printable_lines
from toolchain import ROOT, run

BENCH = ["bench", "--suite=s", "--mcpu=cx-1w", "--bytes=64"]
SWEEP = ["sweep", "--vary=window=8,16", "--function=spin"]
REPORT = ["report", "--section=own", "--function=spin"]
PROGRAM = ["--", "./guest", "spin", "1"]
# ESC, a byte that is no UTF-8, the one-character CSI, and an override of the direction of text.
HOSTILE, SHOWN = "_a\x1b[2J\udce9\x9b\u202eé", "_a?[2J???é"


@pytest.fixture(autouse=True)
def folder(tmp_path, guest, monkeypatch):
    """The working directory, with an input of every kind."""
    monkeypatch.chdir(tmp_path)
    suite = shutil.copytree(INPUTS / "xtea", tmp_path / "s")
    shutil.copy(guest, "guest")
    for name in ("my.core", "report.json"):
        (tmp_path / name).write_text('version = 1\nbase = "cx-4w"\n')
    for name in ("data", "s/table.csv", "s/seed.csv", "s/box.bin"):
        (tmp_path / name).write_text("1,\n")
    with (suite / "xtea.h").open("a") as header:
        header.write('static const int table[] = {\n#include "table.csv"\n};\n')
        header.write('#ifdef BOX\n__asm__(".incbin \\"box.bin\\"");\n#endif\n')
    with (suite / "suite.toml").open("a") as manifest:
        manifest.write('[generate]\ncommands = [["cp", "$suite/seed.csv", "."]]\n')
    (tmp_path / "link.svg").symlink_to("my.core")
    (tmp_path / "hard.csv").hardlink_to("my.core")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "dangling").symlink_to("nowhere/file")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([*BENCH, "--mcpu=my.core", "--csv=s/../my.core"], "s/../my.core: it is a core file"),
        ([*BENCH, "--baseline-mcpu=my.core", "--csv=hard.csv"], "hard.csv: it is a core file"),
        ([*BENCH, "--mcpu=cx-4w,my.core", "--chart=link.svg"], "link.svg: it is a core file"),
        *(
            ([*BENCH, f"--csv=s/{name}"], f"s/{name}: it is a file of the suite s")
            for name in ("suite.toml", "driver.c", "xtea.h", "table.csv", "seed.csv", "box.bin")
        ),
        ([*BENCH, "--cflags=-include data", "--csv=data"], "data: it is named in --cflags"),
        ([*SWEEP, "--csv=s/xtea.c", *PROGRAM], "s/xtea.c: it is a source file"),
        ([*SWEEP, "--csv=guest", *PROGRAM], "guest: it is the program"),
        ([*SWEEP, "--csv=data", *PROGRAM, "--key=data"], "data: it is an argument of the program"),
        (["report", "-o.", "--mcpu=report.json"], "report.json: it is a core file"),
        ([*REPORT, "-o.", "--input=report.json", *PROGRAM], "it is the program's input"),
        ([*BENCH, "--csv=x.svg", "--chart=s/../x.svg"], "--chart writes the same file"),
        ([*BENCH, "--keep=.", "--csv=xtea.encrypt.64.input"], "--keep writes the same file"),
        ([*BENCH, "--csv=loop"], "loop: Too many levels of symbolic links"),
        ([*BENCH, "--csv=dangling"], "dangling: there is no folder"),
        ([*REPORT, "-odangling", *PROGRAM], "dangling is not a folder"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_measured(folder, argv, message):
    before = contents(folder)
    error = refusal(*argv)
    assert message in error
    assert error.count("\n") == 1
    assert contents(folder) == before


@pytest.mark.parametrize(("redirection", "role"), [("<", "input"), (">>", "output")])
def test_an_output_is_no_standard_stream(folder, redirection, role):
    argv = [COMMAND, *SWEEP, "--csv=data", *PROGRAM]
    done = run("sh", "-c", f'"$@" {redirection} data', "-", *argv, check=False)
    assert done.returncode == 1
    assert f"standard {role}" in done.stderr
    assert (folder / "data").read_text() == "1,\n"


def test_an_earlier_result_is_replaced_and_keeps_its_mode_and_links(folder):
    """It may lie among a suite's files."""
    result = folder / "s" / "rows.csv"
    result.write_text("earlier")
    result.chmod(0o600)
    (folder / "latest").symlink_to(result)
    crypto_ext(*BENCH, "--csv=latest")
    assert result.read_text().startswith("suite,kernel,")
    assert stat.S_IMODE(result.stat().st_mode) == 0o600
    assert result.stat().st_mtime > (folder / "latest").lstat().st_mtime


def test_bench_on_a_full_disk_prints_its_table_and_keeps_the_earlier_chart(folder):
    (folder / "chart.svg").write_text("earlier")
    before = contents(folder)
    done = crypto_ext(*BENCH, "--csv=/dev/full", "--chart=chart.svg", check=False)
    assert done.returncode == 1
    assert "xtea" in done.stdout
    assert done.stderr.endswith("error: /dev/full: No space left on device\n")
    assert contents(folder) == before


def test_a_full_standard_output_is_named_and_does_not_cost_the_files(folder):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        argv = [COMMAND, *BENCH, "--csv=rows.csv"]
        done = subprocess.run(argv, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.stderr.endswith("error: standard output: No space left on device\n")
    assert (folder / "rows.csv").read_text().startswith("suite,kernel,")


def test_a_report_whose_page_cannot_be_written_keeps_the_earlier_data(folder):
    (folder / "report.html").symlink_to("/dev/full")
    before = contents(folder)
    assert "report.html: No space left on device" in refusal(*REPORT, "-o.", *PROGRAM)
    assert contents(folder) == before


def test_no_file_is_replaced_unless_all_fit(folder):
    before = contents(folder)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"File too large: '.*/my\.core'"):
            write_together({folder / "data": bytes(1000), folder / "my.core": bytes(1001)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == before


def test_a_hostile_name_stays_text_in_the_table_the_csv_and_the_chart(folder):
    (folder / "s").rename(HOSTILE)
    (folder / "my.core").rename(f"{HOSTILE}.toml")
    (folder / "matplotlibrc").write_text("text.usetex: True\n")
    options = [f"--suite={HOSTILE}", f"--mcpu={HOSTILE}.toml", "--bytes=64"]
    done = crypto_ext("bench", *options, "--csv=rows.csv", "--chart=chart.svg")
    assert done.stdout.startswith(f"{SHOWN}.toml, RV64")
    assert f"\n{SHOWN}  xtea" in done.stdout
    (row,) = csv.DictReader((folder / "rows.csv").read_text().splitlines())
    assert (row["suite"], row["mcpu"]) == (SHOWN, f"{SHOWN}.toml")
    assert SHOWN in ElementTree.parse("chart.svg").getroot().itertext()


def test_a_hostile_name_stays_text_in_the_report(folder):
    (folder / "guest").rename(HOSTILE)
    crypto_ext(*REPORT, "-oout", "--", f"./{HOSTILE}", "spin", "1")
    page = (folder / "out" / "report.html").read_text()
    assert SHOWN in page
    assert "\x1b" not in page


@pytest.mark.parametrize(
    "argv",
    [["run"], ["time", "--mcpu=cx-1w"], ["profile"], ["ct-check"], ["mca"], ["explain"], ["cores"]],
    ids=lambda argv: argv[0],
)
def test_a_hostile_name_stays_text_in_an_error(argv):
    assert f"{SHOWN}.toml" in refusal(*argv, f"{HOSTILE}.toml")


def test_a_name_that_the_terminal_cannot_encode_is_no_traceback():
    script = "from crypto_ext.cli import guarded; guarded(lambda: print('\\u6f22'))"
    setting = {"PYTHONIOENCODING": "latin-1", "PYTHONPATH": str(ROOT / "tools" / "crypto-ext")}
    assert run(sys.executable, "-c", script, env=os.environ | setting).stdout == "?\n"


def test_only_what_a_terminal_would_act_on_is_replaced():
    assert printable_lines("a\tb\r\nc\rd\x07\u3000漢\n") == "a\tb\r\nc?d?\u3000漢\n"
    assert format_columns([["a\nb", "c"]], "<<") == ["a?b  c"]
