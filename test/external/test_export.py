"""./run export-patches: the series on llvm-project, without Debian's patches."""

import json
import re
import shutil
import sys

import pytest

from command import COMMAND
from external.llvm import SOURCE, VIEW, run_lit
from toolchain import BIN, ROOT, STOCK_BIN, STOCK_CC, STOCK_CXX, STOCK_LLVM, run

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


@pytest.fixture(scope="module")
def whole_tree(series, tmp_path_factory):
    tree = tmp_path_factory.mktemp("upstream") / "llvm-project"
    parts = ("llvm", "clang", "lld", "mlir", "compiler-rt", "libunwind", "cmake", "third-party")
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
    return tree


def configure_upstream(tree, build, **more):
    options = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_COMPILER": STOCK_CC,
        "CMAKE_CXX_COMPILER": STOCK_CXX,
        "CMAKE_CXX_FLAGS_RELEASE": "-O0",
        # Otherwise a static library waits for all that it would be linked with.
        "CMAKE_OPTIMIZE_DEPENDENCIES": "ON",
        "LLVM_ENABLE_PROJECTS": "clang",
        "LLVM_INCLUDE_BENCHMARKS": "OFF",
        "LLVM_INCLUDE_TESTS": "OFF",
        "LLVM_NATIVE_TOOL_DIR": STOCK_BIN,
        "LLVM_TARGETS_TO_BUILD": "RISCV",
    }
    definitions = [f"-D{name}={value}" for name, value in (options | more).items()]
    run("cmake", "-GNinja", "-S", tree / "llvm", "-B", build, *definitions, timeout=None)


@pytest.mark.full
def test_upstream_cmake_builds_the_code_generator(whole_tree, tmp_path):
    configure_upstream(whole_tree, tmp_path, LLVM_ENABLE_ASSERTIONS="ON")
    libraries = [f"lib/libLLVMRISCV{name}.a" for name in ("CodeGen", "Desc", "AsmParser")]
    run("ninja", "-C", tmp_path, *libraries, timeout=None)
    symbols = run(BIN / "llvm-nm", "--defined-only", tmp_path / libraries[0]).stdout
    assert "addIdiomPasses" in symbols


def stand_in_for_a_full_build(build):
    """That would take hours. The configuration and the generated headers are upstream's own, and
    the programs and libraries are those of the overlay."""
    headers = ["intrinsics_gen", "RISCVTargetParserTableGen", "RISCVCommonTableGen", "omp_gen"]
    headers += ["acc_gen", "vt_gen", "mlir-headers", "clang-resource-headers"]
    targets = run("ninja", "-C", build, "-t", "targets", "all").stdout
    headers += re.findall(r"^MLIR\w*IncGen(?=:)", targets, re.MULTILINE)
    run("ninja", "-C", build, *headers, timeout=None)
    ours, debians = BIN.parent, STOCK_LLVM
    files = {f"bin/{path.name}": path for path in (ours / "programs").iterdir()}
    files |= {f"bin/{name}": debians / "bin" / name for name in ("llvm-tblgen", "mlir-tblgen")}
    files |= {f"lib/{path.name}": path for path in (ours / "lib").glob("lib*.so.*")}
    for path in [*debians.glob("lib/libMLIR.so.*"), *debians.glob("lib/libMLIRCAPIRegister*.a")]:
        files[f"lib/{path.name}"] = path
    files["lib/libLLVMRISCVCodeGen.a"] = ours / "libxcrypt-analyses.a"
    for name, path in files.items():
        (build / name).unlink(missing_ok=True)
        shutil.copy(path, build / name)
    (build / "bin/clang++").symlink_to("clang")
    (build / "bin/ld.lld").symlink_to("lld")


@pytest.mark.full
def test_plain_cmake_builds_the_tools_against_that_llvm(whole_tree, tmp_path):
    llvm, build, prefix = tmp_path / "llvm", tmp_path / "build", tmp_path / "my tools"
    configure_upstream(
        whole_tree,
        llvm,
        LLVM_ENABLE_PROJECTS="clang;lld;mlir",
        LLVM_LINK_LLVM_DYLIB="ON",
        # As in Debian's build, whose libraries stand in. It changes the layout of classes.
        LLVM_ENABLE_DUMP="ON",
        LLVM_DEFAULT_TARGET_TRIPLE="riscv64-unknown-linux-gnu",
    )
    stand_in_for_a_full_build(llvm)
    options = [f"-DLLVM_DIR={llvm}/lib/cmake/llvm", f"-DQEMU_PYTHON={sys.executable}"]
    run("cmake", "-GNinja", "-S", ROOT, "-B", build, *options, timeout=None)
    run("ninja", "-C", build, timeout=None)
    run("cmake", "--install", build, "--prefix", prefix)

    bench = [
        "bench",
        "--json",
        "--suite=kernels,mlir",
        "--kernel=des",
        "--bytes=64",
        "--xlen=32,64",
    ]
    expected = [row["cycles"] for row in json.loads(run(COMMAND, *bench).stdout)["rows"]]
    for top in (build, prefix):
        assert "ok       MLIR" in run(top / "bin/crypto-ext", "doctor").stdout
        rows = json.loads(run(top / "bin/crypto-ext", *bench).stdout)["rows"]
        assert [row["cycles"] for row in rows] == expected


def test_an_llvm_without_the_series_is_refused(tmp_path):
    given = f"-DLLVM_DIR={STOCK_LLVM}/lib/cmake/llvm"
    done = run("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path, given, check=False)
    assert done.returncode == 1
    assert "in LLVM's build tree" in " ".join(done.stderr.split())
