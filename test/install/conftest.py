import os
import shutil
from pathlib import Path

import pytest

from toolchain import BIN, ROOT, run

PROJECT = Path(__file__).parent / "Inputs" / "project"


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was moved after it was made."""
    top = tmp_path_factory.mktemp("installed")
    run(ROOT / "run", "install", "first place", cwd=top, umask=0o077)
    return (top / "first place").rename(top / "my tools")


@pytest.fixture
def on_path(prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}:{os.environ['PATH']}")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of a small project, as the working directory."""
    copy = shutil.copytree(PROJECT, tmp_path / "my project")
    monkeypatch.chdir(copy)
    return copy


@pytest.fixture
def build(tmp_path):
    """Builds that project, or else `code`, with the flag and debug information."""

    def program(*flags, code=None):
        sources = ["-xc", "-"] if code else [PROJECT / "check.c", PROJECT / "cipher.c"]
        output = tmp_path / "my program"
        run(BIN / "clang", "-O2", "-g", "-mcrypto-ext", *flags, *sources, "-o", output, input=code)
        return output

    return program
