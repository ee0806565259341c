import os

import pytest

from toolchain import ROOT, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was moved after it was made."""
    top = tmp_path_factory.mktemp("installed")
    run(ROOT / "run", "install", "first place", cwd=top, umask=0o077)
    return (top / "first place").rename(top / "my tools")


@pytest.fixture
def on_path(prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}:{os.environ['PATH']}")
