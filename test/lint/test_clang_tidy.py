"""clang-tidy on each C and C++ file, and on the project's headers through them.

A file that includes LLVM takes half a minute, so only changed files are checked: a pass is
remembered under a hash of all that it depends on in the project. A machine that remembers nothing
takes the slow files as passed, apart from those edited in the last commit or since. --full checks
every file.
"""

import hashlib
import json
import os
import re
import shlex
from functools import cache
from pathlib import Path

import pytest

from crypto_ext.bench.algorithms import HARNESS, standard_algorithms
from crypto_ext.bench.suite import SUITES, load_suite, shipped_suites
from crypto_ext.bench.workspace import prepare
from crypto_ext.rtl.designs import DESIGNS, SIM
from crypto_ext.rtl.simulator import generate_model
from crypto_ext.rtl.verilator import include_flags
from crypto_ext.support.cache import cache_dir
from crypto_ext.support.mirror import read_lock
from e2e.rounds.tables import write_tables
from external.gcm import GCM, GCM_LIBRARIES, gcm_flags
from sources import all_files, files_ending
from toolchain import BIN, ROOT, STOCK_BIN, STOCK_CC, run

PASSED = cache_dir() / "clang-tidy-v1"
FIRST_RUN = not PASSED.exists()
ROUNDS = ROOT / "test" / "e2e" / "rounds" / "Inputs"
RV64 = ["--target=riscv64-linux-gnu"]
# Debian's programs know the XCrypt builtins when they load the patched libraries.
PATCHED = os.environ | {"LD_LIBRARY_PATH": str(BIN.parent / "lib")}


@cache
def flags_of_built_files():
    flags = {}
    for entry in json.loads((BIN.parent / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = words[1 : words.index("-o")]
    return flags


def driver_flags(path):
    """One list for each kernel that the driver serves."""
    for suite in map(load_suite, shipped_suites()):
        for kernel in suite.kernels.values():
            if (suite.directory / kernel.driver).resolve() == path:
                workspace = prepare(suite, 64)
                yield [
                    *RV64,
                    *workspace.include_flags(),
                    *workspace.expand(suite.flags),
                    *workspace.expand(kernel.flags),
                    f"-I{HARNESS}",
                    *kernel.algorithm.defines(),
                    *(f"-D{define}" for define in workspace.expand(kernel.defines)),
                ]


def configurations(path):
    """The lists of flags with which to check a file."""
    if path in flags_of_built_files():
        return [flags_of_built_files()[path]]
    if path.is_relative_to(SUITES) and path.parent != HARNESS:
        return list(driver_flags(path))
    if path.parent == HARNESS:
        sizes = standard_algorithms()["aes128-gcm"].defines()
        return [[*RV64, *sizes, f"-DBENCH_REKEY={rekey}"] for rekey in (0, 1)]
    if path.parent == GCM and path.stem in GCM_LIBRARIES:
        return [[*RV64, *gcm_flags(prepare(load_suite(path.stem), 64))]]
    if path.is_relative_to(ROUNDS):
        return [[*RV64, f"-I{ROUNDS}", f"-I{write_tables(BIN.parent / 'test' / 'rounds')}"]]
    if path == SIM / "Model.cpp":
        generated = BIN.parent / "test" / "model"
        generated.mkdir(parents=True, exist_ok=True)
        generate_model(DESIGNS["vexriscv"], generated)
        return [["-std=c++17", f"-isystem{generated}", *include_flags()]]
    if path.name == "oracle.cpp":
        return [[]]
    includes = [
        *prepare(load_suite("kernels"), 64).include_flags(),
        f"-I{HARNESS}",
        f"-I{ROOT / 'intrinsics'}",
        f"-I{Path(__file__).parent / 'Inputs'}",
    ]
    return [[*RV64, "-march=rv64gc_zbkb_zkne_zknd_xcrypt", *includes]]


def own_inputs(path, flags):
    """The file and the project's headers that it includes, as the compiler spells them."""
    rule = run(STOCK_CC, *flags, "-M", path, env=PATCHED).stdout.replace("\\\n", "")
    own = set(all_files())
    return [name for name in shlex.split(rule)[1:] if Path(name).resolve() in own]


@cache
def recently_edited():
    """A header counts as an edit of the source file beside it. Without history, nothing does."""
    diff = ("git", "diff", "--name-only", "--relative", "-z")
    names = "".join(run(*diff, base, cwd=ROOT, check=False).stdout for base in ("HEAD", "HEAD~"))
    names += run("git", "ls-files", "-oz", "--exclude-standard", cwd=ROOT, check=False).stdout
    return {(ROOT / name).with_suffix("") for name in names.split("\0") if name}


def is_taken_as_passed(path):
    is_slow = path.suffix == ".cpp" and path in flags_of_built_files()
    return FIRST_RUN and is_slow and path.with_suffix("") not in recently_edited()


@cache
def tidy_version():
    packages = read_lock(ROOT / "root/packages.lock")["root"]
    return next(f"{each.name}\t{each.version}\n" for each in packages if "clang-tidy" in each.name)


@pytest.mark.parametrize(
    "path", files_ending(".c", ".cpp"), ids=lambda path: str(path.relative_to(ROOT))
)
def test_clang_tidy(path, pytestconfig):
    settings = [each for each in files_ending(".clang-tidy") if path.is_relative_to(each.parent)]
    flag_lists = configurations(path)
    assert flag_lists, "no suite uses this driver"
    for flags in flag_lists:
        inputs = own_inputs(path, flags)
        contents = [Path(name).read_bytes() for name in [*inputs, *settings]]
        key = repr([tidy_version(), shlex.join(flags).replace(str(ROOT), ""), contents])
        stamp = PASSED / hashlib.sha256(key.encode()).hexdigest()
        if pytestconfig.getoption("--full") or not (stamp.exists() or is_taken_as_passed(path)):
            headers = "--header-filter=" + "|".join(map(re.escape, inputs))
            run(STOCK_BIN / "clang-tidy", "--quiet", headers, path, "--", *flags, env=PATCHED)
        PASSED.mkdir(parents=True, exist_ok=True)
        stamp.touch()
