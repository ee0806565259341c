"""A user's suite for bench, in a copy that a test may change."""

import shutil

from command import INPUTS

QUICK = ["--mcpu", "cx-1w", "--bytes", "64"]
_PROCESS = "void bench_process(const uint8_t *in, uint8_t *out, size_t size) {\n"


def copy_suite(folder):
    return shutil.copytree(INPUTS / "xtea", folder / "my suite, $v2")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def add_keys(suite, text):
    """At the top level of the manifest."""
    edit(suite / "suite.toml", "version = 1\n", f"version = 1\n{text}\n")


def start_process_with(suite, statement, declarations=""):
    edit(suite / "driver.c", _PROCESS, f"{declarations}\n{_PROCESS}{statement}\n")
