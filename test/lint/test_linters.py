"""The quick linters, each over the whole project."""

import re
import sys
from pathlib import Path

from sources import all_files, files_ending
from toolchain import ROOT, STOCK_BIN, run

VENV = Path(sys.executable).parent


def lint(*command, files):
    assert files
    run(*command, *files, cwd=ROOT)


def test_clang_format():
    lint(
        STOCK_BIN / "clang-format", "--dry-run", "--Werror", files=files_ending(".c", ".cpp", ".h")
    )


def test_ruff_check():
    lint(VENV / "ruff", "check", "--no-cache", files=files_ending(".py", ".py.in"))


def test_ruff_format():
    lint(VENV / "ruff", "format", "--no-cache", "--diff", files=files_ending(".py", ".py.in"))


def test_mypy():
    """Test cases and their helpers have no annotations; the commands among them do."""
    tests = ROOT / "test"
    source = [path for path in files_ending(".py") if not path.is_relative_to(tests)]
    folders = [*sorted(tests.glob("fuzz/**/*.py")), *sorted(tests.glob("speed/*.py"))]
    commands = [path for path in folders if not path.match("test_*")]
    lint(VENV / "mypy", "--strict", files=[*source, *commands, tests / "run_all.py"])


def test_shellcheck():
    first_line = re.compile(rb"#(!| shellcheck).*\b(ba)?sh\b")
    scripts = [path for path in all_files() if first_line.match(path.read_bytes())]
    lint("shellcheck", files=scripts)
