import signal
import subprocess

import pytest

from command import COMMAND, INPUTS, crypto_ext, refusal
from toolchain import BIN, run


@pytest.mark.parametrize("flag", ["-static", "-pie", "--target=riscv32-unknown-elf"])
def test_passes_on_arguments_streams_and_status_with_every_extension(tmp_path, flag):
    program = tmp_path / "my program"
    run(BIN / "clang", "-O2", flag, INPUTS / "guest.c", "-o", program)
    done = crypto_ext("run", program, "echo", "--help", "--", "a b", input="in", check=False)
    assert (done.stdout, done.returncode) == ("[--help][--][a b]in", 7)
    # 5 * 3 has 4 ones; with bit 4 it is 0x14, reversed 0x28, squared without carries 0x440.
    assert crypto_ext("run", program, "extensions").stdout == f"{0x880 ^ 0x440:x}"


def test_dies_of_the_signal_that_kills_the_program(guest, tmp_path):
    done = crypto_ext("run", guest, "crash", check=False, cwd=tmp_path)
    assert done.returncode == -signal.SIGILL


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_signals_reach_the_program(guest, number):
    with subprocess.Popen([COMMAND, "run", guest, "forever"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        if number == signal.SIGPIPE:
            process.stdout.close()
        else:
            process.send_signal(number)
        assert process.wait(timeout=30) == -number


def test_needs_a_program(tmp_path):
    assert "no program given" in refusal("run")
    assert "no such file" in refusal("run", tmp_path / "missing")
    assert "not a regular file" in refusal("run", tmp_path)


def test_names_a_missing_dynamic_loader(tmp_path):
    program = tmp_path / "guest"
    run(BIN / "clang", INPUTS / "guest.c", "-Wl,--dynamic-linker=/lib/ld-other.so", "-o", program)
    assert "dynamic loader /lib/ld-other.so" in refusal("run", program)
