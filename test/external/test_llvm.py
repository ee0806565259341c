"""LLVM's and Clang's own RISC-V tests, as the patch series leaves them, on our tools."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from run_all import LIT
from toolchain import BIN, ROOT, run

VIEW = ROOT / "build" / "llvm-project"
CONFIGURATION = Path(__file__).parent / "Inputs" / "llvm.lit.cfg.py"
GROUPS = {
    "assembler": ["llvm/test/MC/RISCV", "llvm/test/MC/Disassembler/RISCV"],
    "llvm-mca": ["llvm/test/tools/llvm-mca/RISCV"],
    "clang": [
        "clang/test/Driver/print-supported-extensions-riscv.c",
        *(f"clang/test/Driver/riscv-{name}.c" for name in ("arch", "cpus", "features", "profiles")),
        "clang/test/Driver/riscv-march-mcpu-mtune.c",
        "clang/test/Misc/target-invalid-cpu-note.c",
        "clang/test/Preprocessor/riscv-target-features.c",
    ],
    "codegen": ["llvm/test/CodeGen/RISCV"],
}


@pytest.fixture(scope="module")
def source():
    """The tree that the build's view links to."""
    return (VIEW / "llvm/include/llvm/Pass.h").resolve().parents[3]


def patched_tests():
    """Whatever else is in the view is a link."""
    paths = [path for path in VIEW.glob("*/test/**/*") if path.is_file() and not path.is_symlink()]
    return [str(path.relative_to(VIEW)) for path in paths]


def check(source, patterns, scratch):
    """Runs copies of the tests; only those that need LLVM's assertions may be left out."""
    for pattern in patterns:
        matches = list(source.glob(pattern))
        assert matches, f"{source} has no {pattern}"
        for path in matches:
            copy = scratch / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
    for name in patched_tests():
        if (scratch / name).exists():
            shutil.copy(VIEW / name, scratch / name)
    shutil.copy(CONFIGURATION, scratch / "lit.cfg.py")

    report = scratch / "report.json"
    options = ["--succinct", "--verbose", f"--param=tools={BIN}", f"--output={report}"]
    run(sys.executable, LIT, *options, scratch, timeout=None)
    results = json.loads(report.read_text())["tests"]
    print(dict(Counter(result["code"] for result in results)))
    for result in results:
        name = result["name"].partition(" :: ")[2]
        assert result["code"] == "PASS" or "REQUIRES: asserts" in (scratch / name).read_text(), name


def test_tests_that_the_patch_changes(source, tmp_path):
    assert patched_tests()
    check(source, patched_tests(), tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("group", GROUPS)
def test_group(source, group, tmp_path):
    check(source, GROUPS[group], tmp_path)


@pytest.mark.full
def test_unit_tests_of_the_isa_parser(source, tmp_path):
    gtest, gmock = (source / "third-party/unittest" / name for name in ("googletest", "googlemock"))
    includes = [ROOT / "build/generated/include", VIEW / "llvm/include", "/usr/lib/llvm-19/include"]
    includes += [gtest, gtest / "include", gmock, gmock / "include"]
    run(
        "clang++-19",
        *("-std=c++17", "-DGTEST_HAS_RTTI=0", *(f"-I{path}" for path in includes)),
        VIEW / "llvm/unittests/TargetParser/RISCVISAInfoTest.cpp",
        *(gtest / "src/gtest-all.cc", gmock / "src/gmock-all.cc"),
        source / "third-party/unittest/UnitTestMain/TestMain.cpp",
        source / "llvm/lib/Testing/Support/Error.cpp",
        *(f"-L{ROOT / 'build/lib'}", "-lLLVM", f"-Wl,-rpath,{ROOT / 'build/lib'}"),
        *("-o", tmp_path / "test"),
    )
    output = run(tmp_path / "test").stdout
    assert "OK ] RiscvExtensionsHelp.CheckExtensions" in output
    print(output.splitlines()[-1])
