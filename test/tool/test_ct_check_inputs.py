"""A program passes only on secrets that it has read."""

import pytest

from command import INPUTS, crypto_ext, refusal
from toolchain import compile_program

AT_END = "reached the end of its input, after 4,096 bytes"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readers")
    return {
        xlen: compile_program([INPUTS / "readers.c"], folder / f"rv{xlen}", xlen=xlen)
        for xlen in (32, 64)
    }


def check(program, mode, function, *options):
    argv = ["--function", function, *(options or ["--runs=2"]), "--", program, mode]
    return crypto_ext("ct-check", *argv, check=False)


@pytest.mark.parametrize(("xlen", "mode"), [(64, "once"), (64, "stdio"), (32, "stdio")])
def test_key_that_lies_past_the_end_of_the_input_is_checked_all_the_same(programs, xlen, mode):
    done = check(programs[xlen], mode, "leak")
    assert (done.returncode, done.stdout.split(",")[0]) == (1, "leak: FAIL")
    assert f"{AT_END}, so it is checked again with --bytes" in done.stderr


def test_such_a_key_passes_if_it_does_not_leak(programs):
    done = check(programs[64], "once", "useKey")
    assert (done.returncode, done.stdout.split(" (")[0]) == (0, "useKey: pass")
    assert "checked again with --bytes 8208" in done.stderr


@pytest.mark.parametrize("size", [8208, 9000])
def test_input_that_is_long_enough_draws_no_note(programs, size):
    done = check(programs[64], "stdio", "mix", "--runs=2", f"--bytes={size}")
    assert (done.returncode, done.stderr) == (0, "")


def test_program_that_reads_to_the_end_passes_with_a_note(programs):
    done = check(programs[64], "all", "mix")
    assert done.returncode == 0
    assert f"{AT_END}; whatever it tried to read after that was no secret" in done.stderr


def test_buffer_that_is_too_large_to_check_full_leaves_the_first_verdict(programs):
    done = check(programs[64], "large", "absorb")
    assert done.returncode == 0
    assert "the verdict is for --bytes 4096 alone: " in done.stderr


@pytest.mark.parametrize("mode", ["all", "message"])
def test_function_that_no_secret_reaches_does_not_pass(programs, mode):
    done = check(programs[64], mode, "useKey")
    assert (done.returncode, done.stdout) == (1, "")
    assert "error: no secret reached 'useKey'" in done.stderr


def test_secret_may_come_in_a_register(programs):
    assert check(programs[64], "message", "takeArgument").returncode == 0


@pytest.mark.parametrize(
    ("mode", "what"), [("fail", "exited with status 1"), ("give-up", "never called 'mix'")]
)
def test_failure_at_the_end_of_the_input_says_so(programs, mode, what):
    message = refusal("ct-check", "--function=mix", programs[64], mode)
    assert what in message
    assert AT_END in message


@pytest.fixture
def files(tmp_path):
    """Two inputs that differ only after their first 16 bytes."""
    for name in "ab":
        (tmp_path / name).write_text("-" * 16 + name)
    return [f"--input={tmp_path / name}" for name in "ab"]


def test_given_inputs_must_differ_in_what_is_read(programs, files):
    done = check(programs[64], "message", "mix", *files)
    assert (done.returncode, done.stdout) == (1, "")
    assert "read only the first 16 bytes of each input, and those are the same" in done.stderr


def test_given_input_that_ends_early_is_named(programs, files, tmp_path):
    done = check(programs[64], "once", "mix", *files)
    assert f"reached the end of its input, after 17 bytes of {tmp_path / 'a'}" in done.stderr
