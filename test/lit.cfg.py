# ruff: noqa: F821 (lit supplies `config`)
import os
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
build = here.parent / "build"
major = (here.parent / "llvm-project-patch/llvm-version.txt").read_text().partition(".")[0]

config.name = "crypto-ext"
config.test_format = lit.formats.ShTest()
config.suffixes = [".s", ".ll", ".c", ".cpp", ".mir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")
# FileCheck, not and split-file come from Debian's LLVM.
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), f"/usr/lib/llvm-{major}/bin", os.environ["PATH"]]
)
# lit expands these without quotes, and the checkout's path may have a space.
config.substitutions += [(name, f"'{name}'") for name in ("%s", "%S", "%t")]
