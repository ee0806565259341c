"""./run export-patches: the series on llvm-project 19.1.7, without Debian's patches."""

import re
import shutil

import pytest

from external.llvm import SOURCE, VIEW, run_lit
from toolchain import BIN, ROOT, run

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    directory = tmp_path_factory.mktemp("export") / "the series"
    run(ROOT / "run", "export-patches", directory)
    return sorted(directory.iterdir())


def originals():
    """What Debian's patches changed, with the file as it was before the first of them."""
    found = {}
    applied = SOURCE / ".pc/applied-patches"
    for name in reversed(applied.read_text().split() if applied.exists() else []):
        backups = SOURCE / ".pc" / name
        found |= {path.relative_to(backups): path for path in backups.rglob("*") if path.is_file()}
    return {str(name): path for name, path in found.items()}


@pytest.fixture(scope="module")
def applied(series, tmp_path_factory):
    """A repository of just the files that the series edits, after `git am`."""
    tree, pristine = tmp_path_factory.mktemp("applied"), originals()
    for patch in series:
        for name in re.findall(r"^--- a/(\S+)", patch.read_text(), re.MULTILINE):
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(pristine.get(name, SOURCE / name), tree / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "Base"], ["am", "-k", *series]):
        run(*GIT, *command, cwd=tree)
    return tree


def test_the_series_gives_the_source_that_the_overlay_builds(series, applied):
    assert len(run(*GIT, "log", "--oneline", cwd=applied).stdout.splitlines()) == len(series) + 1
    names = run(*GIT, "ls-files", cwd=applied).stdout.split()
    debians = originals()
    shared = [name for name in names if (VIEW / name).exists() and name not in debians]
    assert "llvm/lib/Target/RISCV/XCrypt/Analysis/BitFlow.cpp" in shared
    assert [n for n in shared if (applied / n).read_bytes() != (VIEW / n).read_bytes()] == []
    assert {"clang/lib/Headers/xcrypt.h", "clang/test/XCrypt/Passes/mulmod.c"} <= set(names)


def test_a_directory_in_use_is_left_alone(series):
    done = run(ROOT / "run", "export-patches", series[0].parent, check=False)
    assert done.returncode == 1
    assert "is not empty" in done.stderr
    assert sorted(series[0].parent.iterdir()) == series


@pytest.mark.full
def test_the_tests_run_where_they_are_put(applied, tmp_path):
    shutil.copytree(applied / "clang/test/XCrypt", tmp_path / "XCrypt")
    assert set(run_lit(tmp_path).values()) == {"PASS"}


@pytest.mark.full
def test_upstream_cmake_builds_the_code_generator(series, tmp_path):
    tree, build = tmp_path / "llvm-project", tmp_path / "build"
    parts = ("llvm", "clang", "cmake", "third-party")
    for part in parts:
        shutil.copytree(SOURCE / part, tree / part, symlinks=True)
    for name, backup in originals().items():
        if name.startswith(parts) and (tree / name).exists():
            if backup.stat().st_size:
                shutil.copy(backup, tree / name)
            else:  # The patch made this file.
                (tree / name).unlink()
    for patch in series:
        run("patch", "--batch", "-p1", "--input", patch, cwd=tree)

    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_COMPILER": "clang-19",
        "CMAKE_CXX_COMPILER": "clang++-19",
        "CMAKE_CXX_FLAGS_RELEASE": "-O0",
        # Otherwise a static library waits for all that it would be linked with.
        "CMAKE_OPTIMIZE_DEPENDENCIES": "ON",
        "LLVM_ENABLE_ASSERTIONS": "ON",
        "LLVM_ENABLE_PROJECTS": "clang",
        "LLVM_INCLUDE_BENCHMARKS": "OFF",
        "LLVM_INCLUDE_TESTS": "OFF",
        "LLVM_NATIVE_TOOL_DIR": "/usr/lib/llvm-19/bin",
        "LLVM_TARGETS_TO_BUILD": "RISCV",
    }
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    run("cmake", "-GNinja", "-S", tree / "llvm", "-B", build, *definitions, timeout=None)
    libraries = [f"lib/libLLVMRISCV{name}.a" for name in ("CodeGen", "Desc", "AsmParser")]
    run("ninja", "-C", build, *libraries, timeout=None)
    assert "addIdiomPasses" in run(BIN / "llvm-nm", "--defined-only", build / libraries[0]).stdout
