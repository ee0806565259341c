"""Where LLVM's source is, and lit on copies of tests that are written for its tree."""

import json
import shutil
import sys
from pathlib import Path

from run_all import LIT
from toolchain import BIN, ROOT, STOCK_BIN, run

# The patched tree, which is mostly links to the source.
VIEW = ROOT / "build" / "llvm-project"
SOURCE = (VIEW / "llvm/include/llvm/Pass.h").resolve().parents[3]


def run_lit(folder):
    """Runs the tests in `folder` on our tools, and returns lit's result code for each."""
    shutil.copy(Path(__file__).parent / "Inputs" / "llvm.lit.cfg.py", folder / "lit.cfg.py")
    report = folder / "report.json"
    options = [
        "--succinct",
        "--verbose",
        f"--param=tools={BIN}",
        f"--param=stock={STOCK_BIN}",
        f"--output={report}",
    ]
    run(sys.executable, LIT, *options, folder, timeout=None)
    results = json.loads(report.read_text())["tests"]
    return {result["name"].partition(" :: ")[2]: result["code"] for result in results}
