"""The idiom passes keep line tables, ignore debug information, and share LLVM's ABI."""

import json
import re
import shlex

import pytest

from toolchain import BIN, ROOT, run

EXAMPLES = ROOT / "test" / "Passes"
ON_CHIP = "-mcrypto-ext=full -mtune=cx-1w"
# Between them these reach every pass.
CASES = [
    *((name, "-mcrypto-ext=burke") for name in ("mulmod", "rotates", "permutations")),
    *((name, "-mcrypto-ext=burke") for name in ("merge-bytes", "scale-indices", "round-keys")),
    *((name, "-mcrypto-ext=burke") for name in ("lookup-indices", "table-layout", "copy-tables")),
    *((name, ON_CHIP) for name in ("on-chip-loops", "on-chip-resident", "stream-words")),
    ("constant-time", f"{ON_CHIP} -mcrypto-ext-constant-time"),
    ("vector-rounds", "-mcrypto-ext=full,vptlu -mtune=cx-1w-128"),
    ("carryless", "-mcrypto-ext -march=rv64gc_zbkc"),
]


@pytest.mark.parametrize(("name", "flags"), CASES)
def test_debug_information_survives_and_changes_nothing(name, flags):
    options = ["-O2", "-w", "-mno-scalar-strict-align", "-S", "-emit-llvm", *flags.split()]
    module = run(BIN / "clang", *options, EXAMPLES / f"{name}.c", "-o", "-").stdout

    def opt(passes):
        return run(BIN / "opt", f"-passes={passes},strip", "-S", input=module)

    def code(done):
        functions = re.findall(r"^define .*?^\}", done.stdout, re.M | re.S)
        return [re.sub(r"(,? ![\w.]+ !\d+| *; preds.*)", "", each) for each in functions]

    plain, described = opt("xcrypt-idioms"), opt("debugify,xcrypt-idioms,check-debugify")
    assert code(plain) != code(opt("no-op-module"))
    assert code(described) == code(plain)
    assert "CheckModuleDebugify" in described.stderr
    assert re.findall(r".*empty DebugLoc.*", described.stderr) == []


def test_assertions_change_no_class_that_the_passes_share_with_llvm(tmp_path):
    entries = json.loads((BIN.parent / "compile_commands.json").read_text())
    words = next(shlex.split(e["command"]) for e in entries if e["file"].endswith("/BitFlow.cpp"))
    compiler = words[: words.index("-o")]
    assert "-UNDEBUG" in compiler
    sources = [*ROOT.glob("passes/Analysis/*"), *ROOT.glob("passes/Transforms/**/*.*")]
    text = "".join(path.read_text() for path in sources)
    includes = re.findall(r'#include "llvm/.*"\n', text)
    everything = tmp_path / "everything.cpp"
    everything.write_text("".join(sorted(set(includes))))

    def layouts(option):
        dump = ["-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete"]
        records = run(*compiler, option, *dump, everything).stdout.split("*** Dumping")[1:]
        return {record.splitlines()[1]: record for record in records}

    def virtual_functions(option):
        return re.findall(
            r"\bvirtual\b[^(]*", run(*compiler, option, "-E", "-P", everything).stdout
        )

    ours, debians = layouts("-UNDEBUG"), layouts("-DNDEBUG")
    assert any(name.endswith("llvm::Instruction") for name in ours)
    differing = [name.split()[-1] for name in ours if ours[name] != debians.get(name, ours[name])]
    # No other class holds that one.
    assert differing == ["llvm::OverflowTracking"]
    assert "OverflowTracking" not in text
    assert virtual_functions("-UNDEBUG") == virtual_functions("-DNDEBUG")
