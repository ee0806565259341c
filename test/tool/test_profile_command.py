import json
import os
import re
import shutil
import signal
import subprocess

import psutil
import pytest

from command import COMMAND, INPUTS, crypto_ext, refusal
from toolchain import BIN, compile_program, run


def profile(*argv, **options):
    return json.loads(crypto_ext("profile", "--json", "--no-bottlenecks", *argv, **options).stdout)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """A program with line information, whose source has a control character in its name."""
    folder = tmp_path_factory.mktemp("a, b")
    source = shutil.copy(INPUTS / "tables.c", folder / "t\x1b é.c")
    return compile_program([source], folder / "tables", "-g")


def line_of(text):
    lines = (INPUTS / "tables.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_every_breakdown_sums_to_what_time_says(tables):
    scope = ["--mcpu", "cx-2w", "--function", "in_global", "--warmup", 1, "--", tables]
    result = profile(*scope, cwd=tables.parent)
    timed = json.loads(crypto_ext("time", "--json", *scope).stdout)
    for field in ("instructions", "cycles"):
        assert result[field] == timed[field]
        for rows in (result["functions"], result["lines"], result["mix"].values()):
            assert sum(row[field] for row in rows) == timed[field]
    assert (result["version"], result["calls"], result["ilp"]) == (1, 1, None)
    assert result["cpi"] == timed["cycles"] / timed["instructions"]
    # An inlined function has its own lines, and is part of its caller's cycles.
    assert [function["name"] for function in result["functions"]] == ["in_global"]
    hottest = result["lines"][0]
    assert (hottest["file"], hottest["function"]) == ("t\x1b é.c", "mix")
    assert hottest["line"] == line_of("c->box[0]")


def test_the_text_has_every_section_and_fits_a_terminal(tables):
    argv = ["--function", "in_global", "--blocks", 500, "--top", 1, "--", tables]
    text = crypto_ext("profile", *argv, cwd=tables.parent).stdout
    assert [line for line in text.splitlines() if line[:1].strip()] == [
        "in_global, 2 calls, on cx-4w",
        "Cycles by function",
        "Cycles by line",
        "Operation mix",
        "2 lookup tables",
        "Bottlenecks: the dataflow core with one limit at a time",
        "Caches and branches",
        "Results that repeat the instruction's last",
    ]
    assert f"t? é.c:{line_of('c->box[0]')} in mix" in text
    assert re.search(r"context\+0x48 +load +256 +32 +\d+ +2,000 +4\.0 +0\n +\(1 more\)", text)
    assert re.search(r"total +4,000 +8\.0 +0\n", text)
    assert max(map(len, text.splitlines())) <= 100


def test_names_what_is_in_a_shared_library(tmp_path):
    compile_cxx = [BIN / "clang++", "-O2", "-g", "-nostdlib++"]
    library, program = tmp_path / "lib cipher.so", tmp_path / "program"
    run(*compile_cxx, "-shared", "-fPIC", INPUTS / "library.cpp", "-o", library)
    run(*compile_cxx, INPUTS / "library-user.cpp", library, "-o", program)
    result = profile("--function", "app::work", "--", program)
    functions = {(function["name"], function["module"]) for function in result["functions"]}
    assert ("unsigned int cipher::substitute<500>(unsigned int)", "lib cipher.so") in functions
    assert ("app::work(unsigned int)", "") in functions
    assert result["lines"][0]["file"].endswith("library.cpp")
    assert (result["tables"][0]["name"], result["tables"][0]["lookups"]) == ("cipher::box", 500)


@pytest.mark.parametrize("function", ["main", "call"])
def test_a_library_in_the_place_of_an_unloaded_one_has_its_own_names(tmp_path, function):
    """With 'call', the unloading is outside the trace."""
    for name, rounds in (("one", 100), ("two", 700)):
        (tmp_path / f"{name}.c").write_text(
            f"unsigned char {name}_box[256];\n"
            f"unsigned {name}(unsigned x) {{\n"
            f"  for (int i = 0; i < {rounds}; i++) x = x * 5 + {name}_box[x >> 24] + 1;\n"
            "  return x;\n}\n"
        )
        run(BIN / "clang", "-O1", "-g", "-shared", "-fPIC", f"{name}.c", "-o", name, cwd=tmp_path)
    run(BIN / "clang", "-O2", INPUTS / "plugin-loader.c", "-o", tmp_path / "loader")
    argv = ["./loader", "./one", "one", "./two", "two", "./one", "one"]
    scope = ["--mcpu=cx-1w", f"--function={function}", "--", *argv]
    # QEMU then hands out the highest free addresses.
    options = {"cwd": tmp_path, "env": os.environ | {"QEMU_RESERVED_VA": "1G"}}
    done = crypto_ext("profile", "--json", "--no-bottlenecks", *scope, **options)
    assert len(set(done.stderr.split())) == 1
    result = json.loads(done.stdout)

    counts = {(f["name"], f["module"]): f["instructions"] for f in result["functions"]}
    per_round = (2 * counts["two", "two"] - counts["one", "one"]) / (2 * (700 - 100))
    assert per_round == counts["two", "two"] // 700 == counts["one", "one"] // 200
    assert {("one.c", "one"), ("two.c", "two")} <= {
        (c["file"], c["function"]) for c in result["lines"]
    }
    boxes = sorted((t["name"], t["lookups"]) for t in result["tables"] if "box" in t["name"])
    assert boxes == [("one_box", 100), ("one_box", 100), ("two_box", 700)]
    assert (
        result["cycles"]
        == json.loads(crypto_ext("time", "--json", *scope, **options).stdout)["cycles"]
    )


def test_a_stripped_program_has_a_profile_without_names(tmp_path):
    program = compile_program([INPUTS / "tables.c"], tmp_path / "bare", "-s", xlen=32)
    text = crypto_ext("profile", "--mcpu", "cx-1w", "--no-bottlenecks", program).stdout
    assert re.search(r"100\.0% +[\d,]+  \(no symbol\)", text)
    assert "build with -g" in text
    assert re.search(r"bare 0x[0-9a-f]+ +load +256 +8 +256 +6,000 +4,000", text)


def test_the_program_keeps_its_streams_and_status(guest):
    done = crypto_ext("profile", "--json", guest, "echo", input="in\n", check=False)
    assert done.returncode == json.loads(done.stdout)["returncode"] == 7
    assert done.stderr.startswith("in\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--mcpu", "cx-3w"], "unknown core 'cx-3w'"),
        (["--mcpu", "all"], "takes one core"),
        (["--function", "spim"], "no function 'spim'"),
        (["--function", "spin", "--warmup", 5], "after 5 to warm up"),
        (["--warmup", 1], "needs --function"),
        (["--blocks", 0], "--blocks takes a whole number"),
        (["--top", "many"], "--top takes a whole number"),
    ],
)
def test_refuses_bad_options(guest, options, message):
    assert message in refusal("profile", "--json", *options, "--", guest, "spin", 1)


def test_refuses_what_is_no_program():
    assert "not an ELF program" in refusal("profile", INPUTS / "tables.c")
    assert "no program given" in refusal("profile")


@pytest.mark.parametrize("victim", ["crypto-ext", "xcrypt-profile", "xcrypt-time"])
def test_the_end_of_one_process_ends_all_and_is_named(guest, victim):
    argv = [COMMAND, "profile", "--mcpu", "cx-1w", "--no-bottlenecks", "--", guest, "forever"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        next((c for c in children if c.name() == victim), process).send_signal(signal.SIGTERM)
        status = process.wait(timeout=60)
        assert len(children) == 3
        assert not any(child.is_running() for child in children)
        said = process.stderr.read().decode()
    name = {"xcrypt-profile": "analyser", "xcrypt-time": "timer"}.get(victim)
    if name:
        assert (status, said) == (1, f"crypto-ext: error: the {name} was killed: Terminated\n")
    else:
        assert (status, said) == (128 + signal.SIGTERM, "")
