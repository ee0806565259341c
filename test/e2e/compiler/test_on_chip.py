"""Automatic on-chip tables: what they cost when they do not pay, who owns them, what they leak."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from cases import both_widths, full
from command import crypto_ext
from crypto_ext.bench.suite import load_suite
from crypto_ext.bench.workspace import prepare
from crypto_ext.running.timing import time_program
from crypto_ext.target import Target
from toolchain import BIN, ROOT, run

CONSTANT_TIME = "-mcrypto-ext-constant-time"
CIPHERS = ["aes", "blowfish", "des", "rc4", "twofish"]
MAIN = Path(__file__).parent / "Inputs" / "on-chip.c"


def source_of(cipher):
    return ROOT / "kernels" / cipher / f"{cipher}.c"


def clang(xlen, ext, *argv):
    includes = [*prepare(load_suite("kernels"), xlen).include_flags(), f"-I{ROOT / 'intrinsics'}"]
    run(BIN / "clang", *Target(xlen, "rotates", "cx-1w", ext).flags(), *includes, *argv)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def program(xlen, ext, *flags):
        output = tmp_path_factory.mktemp("on-chip") / "program"
        clang(xlen, ext, *flags, "-static", MAIN, *map(source_of, CIPHERS), "-o", output)
        return output

    return program


@cache
def measure(program, *args):
    done = time_program(program, args, ["cx-1w"], "measured", stdout=subprocess.PIPE)
    assert done.returncode == 0
    return done.timings["cx-1w"].cycles, done.stdout


@pytest.mark.parametrize(
    "scenario",
    [
        *(f"once {cipher}" for cipher in CIPHERS),
        *(f"alternate {pair}" for pair in ("aes des", "aes blowfish", "twofish rc4")),
    ],
)
@pytest.mark.parametrize("ext", ["pax", "full"])
@both_widths
def test_calls_that_cannot_repay_a_fill_are_at_most_2_percent_slower(build, xlen, ext, scenario):
    baseline_cycles, expected = measure(build(xlen, None), *scenario.split())
    cycles, output = measure(build(xlen, ext), *scenario.split())
    assert output == expected
    assert cycles <= 1.02 * baseline_cycles


@pytest.mark.parametrize(
    ("flags", "cipher"),
    [
        *(((ext,), cipher) for ext in ("pax", "full") for cipher in ("aes", "blowfish", "rc4")),
        *((("full", CONSTANT_TIME), cipher) for cipher in ("aes", "blowfish")),
        # This one saves and restores the program's tables for every byte.
        full(("full", CONSTANT_TIME), "rc4"),
    ],
    ids=lambda value: value if isinstance(value, str) else " ".join(value),
)
@both_widths
def test_tables_that_the_program_fills_survive_automatic_code(build, xlen, flags, cipher):
    expected = crypto_ext("run", build(xlen, None), "reference", cipher).stdout
    assert crypto_ext("run", build(xlen, *flags), "own", cipher).stdout == expected


@pytest.mark.parametrize("cipher", ["blowfish", "rc4", "twofish"])
@pytest.mark.parametrize("flags", [("pax",), ("full", CONSTANT_TIME)], ids=" ".join)
@both_widths
def test_key_dependent_tables_are_wiped_after_their_loop(build, xlen, flags, cipher):
    crypto_ext("run", build(xlen, *flags), "wipe", cipher)


def test_wipe_check_fails_where_nothing_goes_on_chip(build):
    done = crypto_ext("run", build(64, None), "wipe", "blowfish", check=False)
    assert done.stderr == "the tables were not wiped\n"


@pytest.mark.parametrize("kind", [["-c"], ["-shared", "-fPIC"]], ids=["file", "shared object"])
def test_tables_filled_by_one_file_serve_another(kind, tmp_path):
    renames = [f"-Daes_{name}=twin_{name}" for name in ("setkey", "cbc_encrypt", "cbc_decrypt")]
    twin, program = tmp_path / "twin.o", tmp_path / "program"
    clang(64, "full", *kind, *renames, source_of("aes"), "-o", twin)
    clang(64, "full", "-Wl,-z,now", MAIN, *map(source_of, CIPHERS), twin, "-o", program)
    resident, expected = measure(program, "follow", "aes", "aes")
    inherited, output = measure(program, "follow", "aes", "twin")
    evicted, _ = measure(program, "follow", "des", "twin")
    assert output == expected
    assert inherited < 1.1 * resident
    assert inherited < evicted / 2


def ct_check(suite, kernel, parts, *options):
    options = [f"--suite={suite}", f"--kernel={kernel}", f"--part={parts}", *options]
    done = crypto_ext("ct-check", *options, "--runs=3", "--bytes=64", check=False)
    verdicts = re.findall(r"^\S+ (\w+): (pass|FAIL)", done.stdout, re.MULTILINE)
    assert [part for part, _ in verdicts] == parts.split(","), done.stderr
    return {verdict for _, verdict in verdicts}, done.stdout


LEAKY = [
    ("kernels", "aes128", "setup,encrypt,decrypt"),
    ("openssl", "aes128", "setup,encrypt,decrypt"),
    *(("kernels", kernel, "encrypt") for kernel in ("blowfish", "twofish", "des")),
]


@pytest.mark.parametrize(("suite", "kernel", "parts"), LEAKY)
def test_table_ciphers_leak_without_the_flag(suite, kernel, parts):
    verdicts, report = ct_check(suite, kernel, parts, "--cflags=-mno-crypto-ext")
    assert verdicts == {"FAIL"}, report


@pytest.mark.parametrize(("suite", "kernel", "parts"), LEAKY)
@pytest.mark.parametrize("xlen", [full(32), 64])
def test_constant_time_mode_closes_the_leak(xlen, suite, kernel, parts):
    verdicts, report = ct_check(suite, kernel, parts, f"--xlen={xlen}", f"--cflags={CONSTANT_TIME}")
    assert verdicts == {"pass"}, report
