"""Turns a suite's MLIR source into LLVM IR, by the commands of docs/mlir.md."""

from collections.abc import Sequence
from pathlib import Path

from ..toolchain import BIN, built, call


def _last(flags: Sequence[str], *options: str) -> str:
    return next((flag for flag in reversed(flags) if flag.split("=")[0] in options), "")


def translate(source: Path, flags: Sequence[str], output: Path) -> None:
    """The IR suits clang with `flags`. It is raised only if clang would select instructions."""
    _, _, triple = _last(flags, "--target").partition("=")
    _, _, tune = _last(flags, "-mtune").partition("=")
    option, _, ext = _last(flags, "-mcrypto-ext", "-mno-crypto-ext").partition("=")
    ext = (ext or "full") if option == "-mcrypto-ext" else "none"
    selects = _last(flags, "-fcrypto-idioms", "-fno-crypto-idioms") != "-fno-crypto-idioms"
    xlen = 32 if triple.startswith("riscv32") else 64
    raising = f"--xcrypt-raise=xlen={xlen} ext={ext}"
    passes = [
        "--inline",
        *([raising] if option == "-mcrypto-ext" and selects else []),
        "--canonicalize",
        f"--xcrypt-lower-to-llvm=triple={triple} tune={tune} ext={ext}",
    ]
    failure = f"cannot compile {source}"
    lowered = call([built(BIN / "xcrypt-opt"), *passes, source], failure)
    call([BIN / "xcrypt-translate", "--mlir-to-llvmir", "-o", output], failure, stdin=lowered)
