"""The patched view of LLVM's source, on a tree of three files."""

import os
import sys

import pytest

from scripts.helpers import message, write
from toolchain import ROOT, run

PATCH = "--- a/llvm/lib/a.cpp\n+++ b/llvm/lib/a.cpp\n@@ -1 +1 @@\n-old\n+new\n"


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
