"""LLVM's and Clang's own RISC-V tests, as the patch series leaves them, on our tools."""

import shutil
from collections import Counter

import pytest

from external.llvm import SOURCE, VIEW, run_lit
from toolchain import ROOT, STOCK_CXX, STOCK_LLVM, run

GROUPS = {
    "assembler": ["llvm/test/MC/RISCV", "llvm/test/MC/Disassembler/RISCV"],
    "llvm-mca": ["llvm/test/tools/llvm-mca/RISCV"],
    "clang": [
        "clang/test/Driver/print-supported-extensions-riscv.c",
        *(f"clang/test/Driver/riscv-{name}.c" for name in ("arch", "cpus", "features", "profiles")),
        "clang/test/Driver/riscv-march-mcpu-mtune.c",
        "clang/test/Misc/target-invalid-cpu-note/riscv.c",
        "clang/test/Preprocessor/riscv-target-features*.c",
    ],
    "codegen": ["llvm/test/CodeGen/RISCV"],
}


def patched_tests():
    """Whatever else is in the view is a link."""
    paths = [path for path in VIEW.glob("*/test/**/*") if path.is_file() and not path.is_symlink()]
    return [str(path.relative_to(VIEW)) for path in paths]


def check(patterns, scratch):
    """Runs copies of the tests; only those that need LLVM's assertions may be left out."""
    for pattern in patterns:
        matches = list(SOURCE.glob(pattern))
        assert matches, f"{SOURCE} has no {pattern}"
        for path in matches:
            copy = scratch / path.relative_to(SOURCE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
    for name in patched_tests():
        if (scratch / name).exists():
            shutil.copy(VIEW / name, scratch / name)

    results = run_lit(scratch)
    print(dict(Counter(results.values())))
    for name, code in results.items():
        assert code == "PASS" or "REQUIRES: asserts" in (scratch / name).read_text(), name


def test_tests_that_the_patch_changes(tmp_path):
    assert patched_tests()
    check(patched_tests(), tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("group", GROUPS)
def test_group(group, tmp_path):
    check(GROUPS[group], tmp_path)


@pytest.mark.full
def test_unit_tests_of_the_isa_parser(tmp_path):
    gtest, gmock = (SOURCE / "third-party/unittest" / name for name in ("googletest", "googlemock"))
    includes = [ROOT / "build/generated/include", VIEW / "llvm/include", f"{STOCK_LLVM}/include"]
    includes += [gtest, gtest / "include", gmock, gmock / "include"]
    run(
        STOCK_CXX,
        *("-std=c++17", "-DGTEST_HAS_RTTI=0", *(f"-I{path}" for path in includes)),
        VIEW / "llvm/unittests/TargetParser/RISCVISAInfoTest.cpp",
        *(gtest / "src/gtest-all.cc", gmock / "src/gmock-all.cc"),
        SOURCE / "third-party/unittest/UnitTestMain/TestMain.cpp",
        SOURCE / "llvm/lib/Testing/Support/Error.cpp",
        *(f"-L{ROOT / 'build/lib'}", "-lLLVM", f"-Wl,-rpath,{ROOT / 'build/lib'}"),
        *("-o", tmp_path / "test"),
    )
    output = run(tmp_path / "test").stdout
    assert "OK ] RiscvExtensionsHelp.CheckExtensions" in output
    print(output.splitlines()[-1])
