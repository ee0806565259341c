"""How the scripts behind ./run fail. Nothing here builds LLVM or reaches a mirror."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import run_all
from crypto_ext.support.cache import make_once
from toolchain import ROOT, run

PATCH = "--- a/llvm/lib/a.cpp\n+++ b/llvm/lib/a.cpp\n@@ -1 +1 @@\n-old\n+new\n"
APT_GET = """#!/bin/sh
case "$*" in
indextargets*) echo "$MIRRORS" | /bin/grep . || true ;;
*" update "*) [ -z "$UPDATE_ERROR" ] || { echo "$UPDATE_ERROR" >&2; exit 100; } ;;
*" source "*)
  /bin/mkdir -p demo-1/debian
  [ -z "$SOURCE_ERROR" ] || { echo "$SOURCE_ERROR" >&2; exit 100; } ;;
esac
"""
APT_CACHE = '#!/bin/sh\necho "demo | 1.0 | file:/mirror stable/main Sources"\n'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def message(done):
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def test_run_refuses_an_unknown_command():
    done = run(ROOT / "run", "bulid", check=False)
    assert "unknown command 'bulid'" in message(done)
    assert "usage: ./run build" in done.stderr
    assert done.stdout == ""


def test_run_shows_its_usage():
    assert "./run test" in run(ROOT / "run", "--help").stdout
    assert "./run test" in message(run(ROOT / "run", check=False))


@pytest.fixture
def stage(tmp_path):
    write(tmp_path / "source/llvm/lib/a.cpp", "old\n")
    write(tmp_path / "source/llvm/lib/b.cpp", "same\n")
    write(tmp_path / "project/llvm-project-patch/patches/0001-a.patch", PATCH)
    write(tmp_path / "project/llvm-project-patch/files/llvm/lib/Target/RISCV/c.cpp", "added\n")
    trees = [tmp_path / name for name in ("source", "project", "view")]
    return lambda: run(sys.executable, ROOT / "cmake/stage_llvm.py", *trees, check=False)


def test_staging_patches_the_view_and_not_the_source(stage, tmp_path):
    assert stage().returncode == 0
    view = tmp_path / "view/llvm/lib"
    texts = [(view / name).read_text() for name in ("a.cpp", "b.cpp", "Target/RISCV/c.cpp")]
    assert texts == ["new\n", "same\n", "added\n"]
    assert (tmp_path / "source/llvm/lib/a.cpp").read_text() == "old\n"


def test_staging_again_rewrites_only_what_changed(stage, tmp_path):
    patched = tmp_path / "view/llvm/lib/a.cpp"
    stage()
    os.utime(patched, (1, 1))
    stage()
    assert patched.stat().st_mtime == 1
    (tmp_path / "project/llvm-project-patch/patches/0001-a.patch").unlink()
    stage()
    assert patched.read_text() == "old\n"


def test_staging_names_a_patch_that_does_not_apply(stage, tmp_path):
    write(tmp_path / "source/llvm/lib/a.cpp", "another version\n")
    assert f"0001-a.patch does not apply to {tmp_path / 'source'}" in message(stage())
    assert not (tmp_path / "view").exists()


def test_staging_names_a_missing_source_file(stage, tmp_path):
    (tmp_path / "source/llvm/lib/a.cpp").unlink()
    assert "source/llvm/lib/a.cpp" in message(stage())


@pytest.fixture
def fetch(tmp_path):
    """Runs the fetcher with nothing on its path but a mock of apt."""
    write(tmp_path / "bin/apt-get", APT_GET).chmod(0o755)
    write(tmp_path / "bin/apt-cache", APT_CACHE).chmod(0o755)
    environment = {
        "PATH": str(tmp_path / "bin"),
        "PYTHONPATH": str(ROOT / "tools/crypto-ext"),
        "XDG_CACHE_HOME": str(tmp_path),
        "MIRRORS": "file:/mirror stable Debian",
    }
    command = [sys.executable, "-m", "crypto_ext.support.debian", "demo"]
    return lambda *argv, **more: run(*command, *argv, check=False, env=environment | more)


def test_a_package_is_fetched_once(fetch, tmp_path):
    directory = tmp_path / "crypto-ext/sources/demo_current"
    assert fetch().stdout == f"{directory}\n"
    assert (directory / "debian").is_dir()
    assert fetch(UPDATE_ERROR="offline").stdout == f"{directory}\n"


@pytest.mark.parametrize(
    ("argv", "environment", "cause"),
    [
        ([], {"PATH": "/nonexistent"}, "apt-get is missing"),
        ([], {"MIRRORS": ""}, "apt knows no Debian mirror"),
        ([], {"UPDATE_ERROR": "E: no route"}, "E: no route"),
        ([], {"SOURCE_ERROR": "E: 404"}, "source package demo: apt-get failed:\nE: 404"),
        (["--version=2.0"], {}, "demo 2.0: the mirror does not list it"),
    ],
)
def test_a_failed_fetch_names_its_cause_and_leaves_nothing(
    fetch, tmp_path, argv, environment, cause
):
    assert cause in message(fetch(*argv, **environment))
    assert not [path for path in (tmp_path / "crypto-ext/sources").iterdir() if path.is_dir()]
    assert fetch().returncode == 0


def test_a_cache_that_cannot_be_made_is_named(fetch, tmp_path):
    blocker = write(tmp_path / "a file", "")
    assert str(blocker) in message(fetch(XDG_CACHE_HOME=str(blocker)))


def test_what_a_killed_maker_left_is_discarded(tmp_path):
    write(tmp_path / ".entry.partial/result/half", "")
    entry = make_once(
        tmp_path / "entry", lambda scratch: write(scratch / "result/whole", "").parent
    )
    assert [path.name for path in entry.iterdir()] == ["whole"]


def test_concurrent_callers_make_an_entry_once(tmp_path):
    made = []
    together = threading.Barrier(4)

    def make(scratch):
        made.append(scratch)
        threading.Event().wait(0.1)
        return write(scratch / "result", "whole")

    def read(_):
        together.wait()
        return make_once(tmp_path / "entry", make).read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == ["whole"] * 4
    assert len(made) == 1


@pytest.mark.parametrize(
    ("report", "status", "total"),
    [
        ("<s><testcase/><testcase/></s>", 0, "2 passed, 0 failed"),
        ("<s><testcase/><testcase><failure/></testcase></s>", 1, "1 passed, 1 failed"),
        ("<s><testcase><skipped/></testcase></s>", 0, "0 passed, 1 failed"),
        ("<s><testcase/></s>", 3, "1 passed, 1 failed"),
        ("<s/>", 0, "0 passed, 1 failed"),
        ("<s><test", 0, "0 passed, 1 failed"),
    ],
)
def test_only_a_clean_report_passes(report, status, total, capsys):
    runner = f"import sys; open(sys.argv[1][4:], 'w').write({report!r}); sys.exit({status})"
    exit_status = run_all.summarize([run_all.run_suite("a", [sys.executable, "-c", runner], "out")])
    assert capsys.readouterr().out.splitlines()[-1] == total
    assert (exit_status == 0) == total.endswith(" 0 failed")


def test_a_missing_runner_is_a_failure(tmp_path):
    assert len(run_all.run_suite("a", [str(tmp_path / "missing")], "out").failed) == 1
