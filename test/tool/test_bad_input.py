"""What every command does with a damaged file, a signal or a disk that takes no more."""

import contextlib
import os
import resource
import shutil
import signal
import struct
import subprocess
import time
from types import SimpleNamespace

import psutil
import pytest

from command import COMMAND, INPUTS, refusal
from crypto_ext import cli
from crypto_ext.ct_check import program as ct_check
from crypto_ext.errors import Error
from crypto_ext.support import processes
from toolchain import STOCK_CC, run

LOOPS = INPUTS / "loops.c"
PROGRAM_COMMANDS = [["run"], ["time", "--mcpu=cx-1w", "--function=spin"], ["ct-check"]]
SOURCE_COMMANDS = ["mca", "explain"]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The commands' temporary and working directory, which they must leave empty."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.chdir(folder)
    yield folder
    assert not list(folder.iterdir())


def with_field(elf, offset, layout, value):
    copy = bytearray(elf)
    struct.pack_into(layout, copy, offset, value)
    return copy


@pytest.mark.parametrize("command", PROGRAM_COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda _: b"", "the file is empty"),
        (lambda _: b"int main() {}\n", "not an ELF program"),
        (lambda elf: elf[:30], "truncated"),
        (lambda elf: elf[:5000], "truncated"),
        (lambda elf: elf[:-1], "truncated"),
        (lambda elf: with_field(elf, 16, "<H", 1), "not a linked program"),
        (lambda elf: with_field(elf, 18, "<H", 62), "built for x86-64, not RISC-V"),
        (lambda elf: with_field(elf, 24, "<Q", 16), "no segment holds its entry point"),
        (lambda elf: with_field(elf, 54, "<H", 1), "program headers have the wrong size"),
        (lambda elf: with_field(elf, 56, "<H", 0), "no segment holds its entry point"),
        (lambda elf: elf, "not executable"),
    ],
)
def test_names_what_is_wrong_with_a_program(guest, tmp_path, command, damage, message):
    program = tmp_path / "bad"
    program.write_bytes(damage(guest.read_bytes()))
    assert message in refusal(*command, program)


@pytest.mark.parametrize("command", SOURCE_COMMANDS)
@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("x.c", lambda path: shutil.copy("/bin/true", path), "not a text file"),
        ("x.c", lambda path: path.write_text("int x;", "utf-16"), "not a text file in UTF-8"),
        ("x.bc", lambda path: path.write_bytes(b"BC"), "cannot read"),
        ("x.bc", lambda path: host_ir(path, "-c"), "built for x86_64"),
        ("x.ll", lambda path: host_ir(path, "-S"), "built for x86_64"),
    ],
)
def test_names_what_is_wrong_with_a_source(tmp_path, scratch, command, name, make, message):
    make(tmp_path / name)
    assert message in refusal(command, tmp_path / name)


def host_ir(path, form):
    source = "int f(int x) { return x; }"
    run(STOCK_CC, "--target=x86_64", "-emit-llvm", form, "-xc", "-", "-o", path, input=source)


def test_an_empty_option_is_not_the_default(guest):
    assert "name is empty" in refusal("time", "--mcpu=cx-1w", "--function=", guest)
    assert "--runs takes a whole number" in refusal("ct-check", "--runs=", guest)
    assert "name is empty" in refusal("report", "--function=", "--", guest)
    assert "unknown core ''" in refusal("bench", "--baseline-mcpu=")
    for option in ("--baseline=", "--ext="):
        assert "empty item" in refusal("ct-check", "--suite=kernels", option)


def test_ct_check_stops_a_guest_that_never_ends(guest, monkeypatch):
    monkeypatch.setattr(ct_check, "_SECONDS_PER_RUN", 1)
    with pytest.raises(Error, match="ran for 1 seconds on zeros"):
        ct_check.check(guest, ["forever"], ["spin"], [ct_check.Input("zeros", bytes(1))])
    assert not psutil.Process().children()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", [*SOURCE_COMMANDS, "ct-check"])
def test_a_signal_leaves_nothing_behind(guest, tmp_path, scratch, command, number):
    if command == "ct-check":
        arguments, busy = ["--function=spin", guest, "forever"], "qemu-riscv64"
    else:
        # Nobody writes to the header, so clang waits for ever.
        os.mkfifo(tmp_path / "pipe.h")
        (tmp_path / "x.c").write_text('#include "pipe.h"')
        arguments, busy = [tmp_path / "x.c"], "clang"
    with processes.process([COMMAND, command, *arguments], stderr=subprocess.PIPE) as process:
        children = wait_for_child(process, busy)
        process.send_signal(number)
        assert process.wait(timeout=30) == 128 + number
        assert b"Traceback" not in process.stderr.read()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert not alive


def wait_for_child(process, name):
    """Returns all the children, once the one of that name is under way."""
    while process.poll() is None:
        time.sleep(0.1)
        children = psutil.Process(process.pid).children(recursive=True)
        with contextlib.suppress(psutil.NoSuchProcess):
            if any(name in child.name() for child in children):
                return children
    pytest.fail(process.stderr.read().decode())


@pytest.mark.parametrize("command", ["--help", *SOURCE_COMMANDS, "time", "ct-check"])
def test_output_to_a_full_disk_is_an_error(guest, scratch, command):
    arguments = {
        "time": ["--mcpu=cx-1w", "--function=spin", guest, "spin", "1"],
        "ct-check": [f"--suite={INPUTS / 'xtea'}", "--part=setup", "--runs=2"],
    }.get(command, [LOOPS])
    done = run("sh", "-c", '"$@" > /dev/full', "-", COMMAND, command, *arguments, check=False)
    assert done.returncode == 1
    assert done.stderr.endswith("crypto-ext: error: standard output: No space left on device\n")


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))


def test_scratch_files_that_cannot_be_written_are_an_error(guest, scratch):
    assert "File too large" in refusal("ct-check", guest, preexec_fn=limit_file_size)
    assert "cannot compile" in refusal("explain", LOOPS, preexec_fn=limit_file_size)


def test_a_failure_on_a_full_disk_names_the_disk(scratch, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["crypto-ext", "explain", "missing.c"])
    assert cli.main() == 1
    assert f"the disk of {scratch} is full" in capsys.readouterr().err
