import json
import os
import signal
import subprocess

import psutil
import pytest

from command import COMMAND, crypto_ext, refusal


def time_spin(guest, *counts, options=()):
    argv = ["--mcpu", "cx-1w", "--function", "spin", "--json", *options]
    return crypto_ext("time", *argv, "--", guest, "spin", *counts)


def test_json_is_alone_on_stdout(guest):
    done = time_spin(guest, 100)
    result = json.loads(done.stdout)
    assert list(result) == ["instructions", "cycles"]
    assert 400 < result["instructions"] <= result["cycles"]
    assert done.stderr == "4950\n"


def test_warmup_calls_are_not_counted(guest):
    warmed = time_spin(guest, 999, 100, options=["--warmup", 1])
    assert warmed.stdout == time_spin(guest, 100).stdout


def test_table_has_a_row_per_core_and_the_status_is_the_programs(guest):
    done = crypto_ext("time", "--mcpu", "cx-1w,cx-4w", guest, "echo", input="in\n", check=False)
    assert [line.split()[0] for line in done.stdout.splitlines()] == [
        "in",
        "core",
        "cx-1w",
        "cx-4w",
    ]
    assert done.returncode == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--mcpu", "cx-3w"], "unknown core 'cx-3w'; choose from cx-1w, cx-1w-128, cx-2w"),
        (["--mcpu", "cx-1w", "--function", "spim"], "no function 'spim'"),
        (["--mcpu", "all", "--json"], "--json takes one core"),
        (["--mcpu", "cx-1w", "--warmup", "1"], "needs --function"),
    ],
)
def test_refuses_bad_options(guest, options, message):
    assert message in refusal("time", *options, "--", guest, "spin")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_behind(guest, number):
    argv = [COMMAND, "time", "--mcpu", "cx-1w", "--", guest, "forever"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        process.send_signal(number)
        assert process.wait(timeout=30) == 128 + number
        assert children
        assert not any(child.is_running() for child in children)
        assert b"Traceback" not in process.stderr.read()


def test_a_closed_pipe_ends_it_quietly(guest):
    reader, writer = os.pipe()
    os.close(reader)
    argv = [COMMAND, "time", "--mcpu", "cx-1w", "--", guest, "spin"]
    done = subprocess.run(argv, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")
