"""A suite's source from PyPI. pip is given a folder, so nothing here reaches an index."""

import hashlib
import shutil
from pathlib import Path

import pytest

from command import bench_rows
from crypto_ext.bench.suite import load_suite
from crypto_ext.bench.workspace import prepare
from crypto_ext.errors import Error
from crypto_ext.support.cache import cache_dir
from own_suite import QUICK, add_keys, copy_suite, edit


@pytest.fixture
def sha256(tmp_path, monkeypatch):
    """Of the package demo 1.0, whose setup.py leaves a mark when it runs."""
    source = tmp_path / "demo-1.0"
    source.mkdir()
    (source / "cycles.h").write_text("#define CYCLES 32\n")
    (source / "setup.py").write_text(
        f"open({str(tmp_path / 'ran')!r}, 'w')\n"
        "import setuptools\nsetuptools.setup(name='demo', version='1.0')\n"
    )
    archive = shutil.make_archive(tmp_path / "index/demo-1.0", "gztar", tmp_path, source.name)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return hashlib.sha256(Path(archive).read_bytes()).hexdigest()


def suite_with(folder, sha256, version="1.0"):
    suite = copy_suite(folder)
    add_keys(
        suite,
        f'package = {{ registry = "pypi", name = "demo", version = "{version}", '
        f'sha256 = "{sha256}" }}\nincludes = ["$source"]',
    )
    return suite


def test_a_package_is_fetched_once_and_named_in_the_row(tmp_path, sha256):
    suite = suite_with(tmp_path, sha256.upper())
    edit(
        suite / "xtea.h",
        "#define XTEA_CYCLES 32",
        '#include "cycles.h"\n#define XTEA_CYCLES CYCLES',
    )
    prepare(load_suite(str(suite)), 64)
    shutil.rmtree(tmp_path / "index")
    (row,) = bench_rows("--suite", suite, *QUICK)
    assert row["library"] == "demo 1.0"


@pytest.mark.parametrize(
    ("version", "cause"), [("1.0", "DO NOT MATCH THE HASHES"), ("2.0", "No matching distribution")]
)
def test_another_archive_is_neither_run_nor_kept(tmp_path, sha256, version, cause):
    suite = load_suite(str(suite_with(tmp_path, sha256[::-1], version)))
    with pytest.raises(Error, match=f"(?s)cannot fetch the PyPI source package demo .*{cause}"):
        prepare(suite, 64)
    assert not (tmp_path / "ran").exists()
    assert not [path for path in (cache_dir() / "sources").iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"pypi"', '"npm"', "package.registry: must be one of debian, pypi"),
        ('"demo"', '"--index-url=x"', "package.name: not a PyPI package name"),
        ('"1.0"', '">=1.0"', "package.version: not a PyPI package version"),
        ('sha256 = "0', 'sha256 = "', "package.sha256: must be 64 hexadecimal digits"),
        ("sha256", "fallback", "package.fallback: unknown key"),
    ],
)
def test_a_package_must_be_pinned(tmp_path, old, new, message):
    suite = suite_with(tmp_path, "0" * 64)
    edit(suite / "suite.toml", old, new)
    with pytest.raises(Error, match=message):
        load_suite(str(suite))
