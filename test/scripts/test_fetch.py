"""Fetching Debian's source packages into the cache. Nothing here reaches a mirror."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from crypto_ext.support.cache import make_once
from scripts.helpers import message, write
from toolchain import ROOT, run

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


@pytest.fixture
def fetch(tmp_path):
    """Runs the fetcher with nothing on its path but a mock of apt."""
    write(tmp_path / "bin/apt-get", APT_GET).chmod(0o755)
    write(tmp_path / "bin/apt-cache", APT_CACHE).chmod(0o755)
    write(tmp_path / "bin/dpkg-source", "").chmod(0o755)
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
