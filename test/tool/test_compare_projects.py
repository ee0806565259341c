"""crypto-ext compare --build."""

import json
import os
import shutil

import pytest

from command import INPUTS, crypto_ext, refusal
from crypto_ext.compare import mirror
from crypto_ext.errors import Error
from crypto_ext.support.cache import cache_dir
from crypto_ext.support.debian import SourcePackage, fetch_or_fall_back
from pages import Page
from toolchain import STOCK_CC, run

MAKEFILE = """
CC = gcc
CFLAGS = -O2 -fPIC -mtune=native -mcrypto-ext=burke
speed: main.o libcipher.so
\t$(CC) -s main.o -L. -lcipher -o $@
libcipher.so: cipher.o
\t$(CC) -shared $^ -o $@
"""
CMAKE = """
cmake_minimum_required(VERSION 3.21)
project(cipher C)
add_library(cipher cipher.c)
add_executable(speed main.c)
target_link_libraries(speed cipher)
"""
MESON = """
project('cipher', 'c')
executable('speed', 'main.c', link_with: library('cipher', 'cipher.c'))
"""
COMPARE = ["compare", "--no-gates", "--function=scramble"]
ARGUMENTS = [1, 3, 1000]


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(INPUTS / "compare", tmp_path / "my project")
    for name, text in {"Makefile": MAKEFILE, "CMakeLists.txt": CMAKE, "meson.build": MESON}.items():
        (folder / name).write_text(text)
    return folder


def snapshot(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in folder.rglob("*")}


def row_of(*argv, **options):
    (row,) = json.loads(crypto_ext(*COMPARE, "--json", *argv, **options).stdout)["rows"]
    return row


def test_a_function_of_a_shared_library_is_timed_in_a_tree_that_was_built_before(project):
    run("make", f"CC={STOCK_CC}", "CFLAGS=-fPIC", cwd=project)
    before = snapshot(project)
    row = row_of("-C", project, "--build=make", "--", "speed", *ARGUMENTS)

    assert snapshot(project) == before
    assert row["hottest_function"].startswith("scramble")
    # The makefile's own profile would have left the tables in memory.
    assert row["fills"] == 1
    assert row["baseline_cycles"] > 3 * row["cycles"]
    assert row["baseline_code_bytes"] < row["code_bytes"] < 5000


@pytest.mark.full
@pytest.mark.parametrize(
    ("command", "xlen"),
    [
        ("cmake -B out && cmake --build out", 64),
        ("cmake -B out && cmake --build out", 32),
        ('meson setup --cross-file "$MESON_CROSS_FILE" -Dbuildtype=release out; ninja -C out', 64),
    ],
)
def test_cmake_and_meson_find_the_compiler(project, command, xlen):
    # A copy of this folder would build in the original.
    run("cmake", "-B", "out", cwd=project)
    before = snapshot(project)
    env = os.environ | {"PATH": f"{os.environ['PATH']}:{cache_dir() / 'venv' / 'bin'}"}
    options = [f"--xlen={xlen}", "--build", command]
    row = row_of(*options, "--", "out/speed", *ARGUMENTS, cwd=project, env=env)
    assert row["baseline_cycles"] > 2 * row["cycles"]
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("echo no such rule; exit 4", "status 4:\nno such rule\nIt ran in a copy of"),
        ("true", "the build made no speed"),
        ("cp /bin/true speed", "speed: built for x86-64, not RISC-V; the build must compile"),
    ],
)
def test_a_build_that_makes_no_program_says_why(project, command, message):
    assert message in refusal(*COMPARE, "--build", command, "--", "speed", cwd=project)


@pytest.mark.parametrize("target", ["tree/real", "elsewhere"])
def test_a_link_in_the_tree_leads_to_a_copy(tmp_path, target):
    tree, real, copy = tmp_path / "tree", tmp_path / target, mirror.Mirror(tmp_path / "copy")
    tree.mkdir()
    real.mkdir()
    (real / "old").touch()
    (tree / "link").symlink_to(real)
    (tree / "loop").symlink_to("loop")
    os.mkfifo(tree / "pipe")
    copy.fill(mirror.list_files([tree / "link" / "old", tree], copy.root), tree)
    (copy.of(tree) / "link" / "new").touch()
    assert {path.name for path in copy.of(real).iterdir()} == {"old", "new"}
    assert [path.name for path in real.iterdir()] == ["old"]


def test_a_tree_that_is_too_large_is_refused(project, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "MOST_FILES", 3)
    with pytest.raises(Error, match="too large to copy"):
        mirror.list_files([project], tmp_path)


@pytest.mark.full
def test_libsodium_through_autotools(tmp_path):
    source, _ = fetch_or_fall_back(SourcePackage("libsodium", "1.0.18-1+deb12u1", "1.0.18-*"))
    before = snapshot(source)
    (tmp_path / "core.toml").write_text('version = 1\nbase = "cx-1w"\n[latency]\nload = 2\n')
    build = "autoreconf -i && ./configure --host=$HOST --disable-static && make -C src"
    build += " && make -C test/default chacha20"
    options = ["--mcpu", tmp_path / "core.toml", "--html", tmp_path / "page.html", "-C", source]
    options += ["--function=crypto_stream_chacha20", "--build", build, "--run-in=test/default"]
    done = crypto_ext(
        "compare", "--no-gates", "--json", *options, "--", "test/default/chacha20", timeout=3600
    )
    (row,) = json.loads(done.stdout)["rows"]
    assert {"cx.xrolw", "cx.rolxw"} & set(row["cipher_instructions"].split())
    assert row["baseline_cycles"] > 1.05 * row["cycles"]
    assert "chacha20_encrypt_bytes" in Page((tmp_path / "page.html").read_text()).check().text
    assert snapshot(source) == before
