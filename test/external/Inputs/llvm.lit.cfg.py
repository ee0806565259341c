# ruff: noqa: F821 (lit supplies `config` and `lit_config`)
# As much of LLVM's and Clang's own configurations as their RISC-V tests need.
import os

import lit.formats

config.name = "llvm-project"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".mir", ".s", ".test", ".txt", ".yaml"]
config.excludes = ["Inputs"]
config.targets = {"RISCV"}
config.target_triple = "riscv64-unknown-linux-gnu"
config.available_features |= {"riscv-registered-target", "shell", "system-linux"}
config.environment["PATH"] = os.pathsep.join(
    [lit_config.params["tools"], lit_config.params["stock"], os.environ["PATH"]]
)
config.environment["CLANG_NO_DEFAULT_CONFIG"] = "1"
config.substitutions += [
    ("%clang_cc1", "clang -cc1"),
    ("%clangxx", "clang++"),
    ("%clang", "clang"),
]
