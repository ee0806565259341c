"""The timer's own time and memory, and the key under which its results are stored."""

import json
import resource
import shutil
import struct
import tempfile
from pathlib import Path

import pytest

from crypto_ext.cores.cores import TIMER, load
from crypto_ext.errors import Error
from crypto_ext.running import emulator, isolation, timing
from crypto_ext.toolchain import BIN, LIB
from toolchain import LIBLLVM, compile_program, run, run_for_peak

# The header, and the records that start and end a call.
EMPTY_TRACE = b"XCTRACE" + struct.pack("<IB", 1, 64) + bytes([6, 8])


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@pytest.mark.parametrize(
    "body",
    [
        "div a2, a0, a1",
        "div a0, a0, a1; sw a0, 0(s0); lw a2, 0(s1); sw a0, 4(s0); lw a2, 4(s1)",
        "div a0, a0, a1; sw a0, 0(s0); cx.sboxsync 0",
    ],
    ids=["unit", "stores", "syncs"],
)
def test_time_does_not_grow_with_the_window(measure, body):
    def seconds(window):
        before = children_seconds()
        loop = f"li t6, 30000; 1: {body}; addi t6, t6, -1; bnez t6, 1b"
        measure(loop, [load("cx-4w").derive({"window": window})])
        return children_seconds() - before

    assert seconds(12800) < 4 * seconds(128)


def time_on_large_caches(*prefix):
    size = 64 << 20
    large = load("cx-4w").derive({"l1i.size": size, "l1d.size": size, "predictor.entries": 1 << 20})
    spec = json.dumps({"name": "large", "base": large.base, "parameters": large.numbers})
    return [*prefix, TIMER, *[f"--core={spec}"] * 64]


def test_caches_take_memory_only_as_they_fill():
    _, peak = run_for_peak(*time_on_large_caches(), input=EMPTY_TRACE, text=False)
    assert peak < 256 << 10


def test_lack_of_memory_is_named():
    command = time_on_large_caches("prlimit", f"--as={1 << 30}")
    done = run(*command, input=EMPTY_TRACE, text=False, check=False)
    assert (done.returncode, done.stderr) == (1, b"xcrypt-time: out of memory\n")


def test_only_a_core_with_caches_needs_a_reserved_address_space(measure, monkeypatch):
    monkeypatch.setattr(isolation, "memory_limits", lambda: {"-v": 1 << 30})
    assert measure("nop", ["cx-1w"], isolated=True)["cx-1w"].cycles == 3
    with pytest.raises(Error, match="out of memory"):
        measure("nop", ["burke"], isolated=True)


def test_the_key_covers_every_instrument(tmp_path, monkeypatch):
    tools = [
        BIN.parent / "programs" / name for name in (TIMER.name, "qemu-riscv32", "qemu-riscv64")
    ]
    tools += [LIB / name for name in (LIBLLVM, "libxcrypt-exec.so", "libxcrypt-trace.so")]
    tools.append(Path(emulator.__file__))
    assert {tool.resolve() for tool in tools} <= {file.resolve() for file in timing.instruments()}

    copy = Path(shutil.copy(LIB / "libxcrypt-exec.so", tmp_path))
    before = timing.fingerprint()
    monkeypatch.setattr(timing, "EXEC_PLUGIN", copy)
    assert timing.fingerprint() == before
    with copy.open("ab") as file:
        file.write(b"\0")
    assert timing.fingerprint() != before


def test_an_isolated_timing_depends_on_neither_path_nor_environment(tmp_path, monkeypatch):
    source = Path(__file__).with_name("Inputs") / "timed.c"
    first = compile_program([source], tmp_path / "a")
    second = Path(shutil.copy(first, tmp_path / ("b" * 100)))

    def time(program, **options):
        return timing.time_program(program, ["cipher", "3"], ["burke"], **options).timings

    plain, isolated = time(first), time(first, isolated=True)
    monkeypatch.setenv("PADDING", "x" * 1000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert time(second) != plain
    assert time(second, isolated=True) == isolated
