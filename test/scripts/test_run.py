"""./run itself, and the total that ./run test prints."""

import os
import shutil
import sys

import pytest

import run_all
from scripts.helpers import message
from toolchain import ROOT, run


def test_run_refuses_an_unknown_command():
    done = run(ROOT / "run", "bulid", check=False)
    assert "unknown command 'bulid'" in message(done)
    assert "usage: ./run build" in done.stderr
    assert done.stdout == ""


def test_run_shows_its_usage():
    assert "./run test" in run(ROOT / "run", "--help").stdout
    assert "./run test" in message(run(ROOT / "run", check=False))


def test_run_ignores_a_relative_cache_home(tmp_path):
    environment = os.environ | {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": "relative"}
    run(ROOT / "run", "shell", "true", cwd=tmp_path, env=environment)
    assert (tmp_path / "home/.cache/crypto-ext").is_dir()
    assert not (tmp_path / "relative").exists()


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


def test_the_lit_tests_pass_under_a_path_with_a_space(tmp_path):
    copy = tmp_path / "my code"
    shutil.copytree(ROOT / "test", copy / "test")
    (copy / "build").mkdir()
    for name in ("build/bin", "build/lib", "build/generated", "build/sysroot"):
        (copy / name).symlink_to(ROOT / name)
    for name in ("docs", "llvm-project-patch"):
        (copy / name).symlink_to(ROOT / name)
    run(sys.executable, run_all.LIT, "--succinct", "--verbose", copy / "test")
