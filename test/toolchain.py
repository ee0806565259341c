"""What the pytest suites need to drive the built toolchain."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build" / "bin"

LLVM_VERSION = (ROOT / "llvm-project-patch/llvm-version.txt").read_text().strip()
LIBLLVM = f"libLLVM.so.{LLVM_VERSION.rpartition('.')[0]}"
# Debian's unpatched LLVM, which compiles for the host.
STOCK_LLVM = Path(f"/usr/lib/llvm-{LLVM_VERSION.partition('.')[0]}")
STOCK_BIN = STOCK_LLVM / "bin"
STOCK_CC, STOCK_CXX = STOCK_BIN / "clang", STOCK_BIN / "clang++"


def run(*argv, check=True, text=True, timeout=600, **options):
    """Runs a command with its output captured; with `check`, a failure shows that output."""
    argv = [str(argument) for argument in argv]
    done = subprocess.run(argv, capture_output=True, text=text, timeout=timeout, **options)
    assert not check or done.returncode == 0, (
        f"{' '.join(argv)} exited with {done.returncode}\n{done.stdout}{done.stderr}"
    )
    return done


def run_for_peak(*argv, **options):
    """Also returns the command's peak memory in KiB. Our own child's would start at our size."""
    done = run("/usr/bin/time", "--format=\n%M", *argv, **options)
    return done, int(done.stderr.split()[-1])


def compile_program(sources, output, *flags, xlen=64):
    """Builds a static RISC-V program at -O2, unless `flags` say otherwise."""
    target = ["-static"] if xlen == 64 else ["--target=riscv32-unknown-elf"]
    run(BIN / "clang", *target, "-O2", *flags, *sources, "-o", output)
    return output
