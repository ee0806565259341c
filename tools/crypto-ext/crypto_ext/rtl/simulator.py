"""Builds a core's simulator on first use, and keeps it in the cache."""

import hashlib
import sys
from pathlib import Path

from ..needs import require
from ..support.cache import cache_dir, make_once
from ..toolchain import BIN, LIBEXEC, built, call
from .designs import SIM, Design
from .verilator import compile_model, verilate

HARNESS = LIBEXEC / "xcrypt-rtl"
_MODEL, _MONITOR = "model.so", "monitor.bin"


def identity(design: Design) -> str:
    """Changes with anything that the simulator is made from."""
    recipe = [Path(__file__).with_name(f"{name}.py") for name in ("designs", "verilator")]
    harness = [SIM / name for name in ("Model.cpp", "monitor.S", "monitor.h")]
    digest = hashlib.sha256(repr(design.parameters).encode())
    for file in [Path(__file__), *recipe, *harness, *design.own_files()]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]


def simulator_command(design: Design) -> list[str]:
    """It reads a trace for replay."""
    harness = built(HARNESS)
    entry = cache_dir() / "simulators" / f"{design.name}_{identity(design)}"
    make_once(entry, lambda scratch: _build(design, scratch))
    return [str(harness), f"--model={entry / _MODEL}", f"--monitor={entry / _MONITOR}"]


def generate_model(design: Design, folder: Path) -> None:
    """Writes the C++ that hardware/sim/Model.cpp includes."""
    options = ["--cc", "-O3", "--x-assign", "0", "--x-initial", "0", "--prefix", "Vsystem"]
    # The waivers of cores.vlt miss a file whose path has a space, which Verilator cuts there.
    options += ["-Wno-fatal", "-Wno-BLKANDNBLK"]
    verilate([*options, "--Mdir", folder, *design.arguments()], f"cannot verilate {design.name}")


def _build(design: Design, scratch: Path) -> Path:
    require("g++")
    print(f"Building the simulator of {design.name}", file=sys.stderr, flush=True)
    generated, result = scratch / "generated", scratch / "result"
    result.mkdir()
    generate_model(design, generated)
    flags = ["-O2", "-shared", "-fPIC", "-fvisibility=hidden"]
    compile_model(generated, [SIM / "Model.cpp"], result / _MODEL, flags)
    options = ["--target=riscv32-unknown-elf", "-march=rv32i_zicsr", "-nostdlib"]
    options.append("-Wl,--oformat=binary,--image-base=0,-Ttext=0")
    call(
        [built(BIN / "clang"), *options, SIM / "monitor.S", "-o", result / _MONITOR],
        "cannot assemble the monitor",
    )
    return result
