"""Unmodified ciphers build in the constant-time mode under -Werror, and then leak nothing."""

import shlex
from pathlib import Path

import pytest

from command import crypto_ext, refusal
from crypto_ext.bench.builder import build_programs
from crypto_ext.bench.plan import Build
from crypto_ext.bench.session import make_script, process_step, setup_step
from crypto_ext.bench.suite import SUITES, load_suite
from crypto_ext.cores import cores
from crypto_ext.ct_check.program import Input, check, secret_source
from crypto_ext.target import Target
from external.false_alarms import MODE, names_in
from external.gcm import GCM_LIBRARIES, build_gcm
from toolchain import BIN, run

MOST_PUBLIC_VALUES = 10
ISAS = {"xcrypt": ["-mcrypto-ext"], "standard": ["-mno-crypto-ext", "-fcrypto-idioms"]}
CORES = {32: "cx-1w", 64: "cx-4w"}
KERNELS = ("aes128", "aes256", "des", "3des", "blowfish", "twofish", "chacha20", "sha256")

# Test cases 4, 10 and 16 of the GCM specification, by McGrew and Viega.
KEY = bytes.fromhex("feffe9928665731c6d6a8f9467308308" * 2)
HEADER = bytes.fromhex("feedfacedeadbeeffeedfacedeadbeefabaddad2")
TEXT = bytes.fromhex(
    "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
    "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39"
)
# The ciphertext and the tag, by the size of the key.
SEALED = {
    16: "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e"
    "21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091"
    "5bc94fbc3221a5db94fae95ae7121a47",
    24: "3980ca0b3c00e841eb06fac4872a2757859e1ceaa6efd984628593b40ca1e19c"
    "7d773d00c144c525ac619d18c84a3f4718e2448b2fe324d9ccda2710"
    "2519498e80f1478f37ba55bd6d27618c",
    32: "522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa"
    "8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662"
    "76fc6ece0f4e1768cddf8853bb2d551b",
}


def cases(names, quick):
    """Each name on both widths and ISAs. The `quick` ones always run on RV64 with XCrypt."""
    return [
        pytest.param(
            name,
            xlen,
            isa,
            marks=[] if name in quick and (xlen, isa) == (64, "xcrypt") else pytest.mark.full,
        )
        for name in names
        for xlen in CORES
        for isa in ISAS
    ]


def strict_flags(isa, public):
    assert len(names_in(public)) <= MOST_PUBLIC_VALUES
    return [*ISAS[isa], MODE, f"-mcrypto-ext-public={public}", "-Werror"]


def output_of(*argv, stdin):
    return crypto_ext("run", *argv, input=stdin, text=False).stdout


def uses_xcrypt(program):
    return "xcrypt" in run(BIN / "llvm-readelf", "--arch-specific", program).stdout


def short_runs(algorithm):
    """A secret block in each direction. Scans make the suite's own sessions too long to trace."""
    for number in range(4):
        name, draw = secret_source(0, number)
        size, steps = algorithm.whole_blocks(16), b""
        for decrypt in (False, True):
            steps += setup_step(draw(algorithm.key_size), draw(algorithm.iv_size), decrypt)
            steps += process_step(draw(size), algorithm.output_size(size))
        yield Input(name, steps)


@pytest.mark.parametrize(("kernel", "xlen", "isa"), cases(KERNELS, quick=["aes128", "chacha20"]))
def test_a_kernel_is_constant_time(tmp_path, kernel, xlen, isa):
    suite, core = load_suite("kernels"), CORES[xlen]
    algorithm = suite.kernels[kernel].algorithm
    flags = strict_flags(isa, suite.directory / "public.txt")
    build = Build(suite, kernel, Target(xlen, "base", core, "full"), cores.load(core))
    program = build_programs([build], flags, tmp_path, 1)[build]
    assert isinstance(program, Path), program
    assert uses_xcrypt(program) == (isa == "xcrypt")
    script = make_script(algorithm, 256, decrypt=False)
    script.check(output_of(program, stdin=script.steps))

    if isa == "xcrypt":
        options = [f"--kernel={kernel}", f"--xlen={xlen}", f"--mcpu={core}", "--baseline=base"]
        options += ["--runs=4", "--bytes=256", f"--cflags={shlex.join(flags)}"]
        crypto_ext("ct-check", "--suite=kernels", *options)
        return
    # Blowfish's key setup is 521 encryptions, whose scans are more than ct-check will trace.
    functions = ["bench_process", *["bench_setup"] * (kernel != "blowfish")]
    verdict = check(program, [], functions, list(short_runs(algorithm)))
    assert not verdict.same_data
    assert verdict.leaks == []


@pytest.mark.parametrize(("library", "xlen", "isa"), cases(GCM_LIBRARIES, quick=GCM_LIBRARIES))
def test_aes_gcm_is_constant_time(tmp_path, library, xlen, isa):
    flags = strict_flags(isa, SUITES / library / "public-gcm.txt")
    program = build_gcm(library, xlen, flags, tmp_path / "gcm")
    assert uses_xcrypt(program) == (isa == "xcrypt")
    for key_size, sealed in SEALED.items():
        # The right tag is accepted, and the forged one is not.
        expected = bytes.fromhex(sealed) + TEXT + b"\1\0"
        assert output_of(program, key_size, stdin=KEY + HEADER + TEXT) == expected
        report = crypto_ext("ct-check", "--function=exercise", program, key_size).stdout
        assert report.startswith("exercise: pass")


@pytest.mark.full
@pytest.mark.parametrize("library", GCM_LIBRARIES)
def test_aes_gcm_leaks_without_the_mode(tmp_path, library):
    program = build_gcm(library, 64, [], tmp_path / "gcm")
    report = crypto_ext("ct-check", "--function=exercise", program, 16, check=False).stdout
    assert report.startswith("exercise: FAIL")
    assert "secret-dependent address" in report


def test_ct_check_notices_that_a_list_has_changed(tmp_path):
    public = tmp_path / "public.txt"
    flags = shlex.join([MODE, "-Werror", f"-mcrypto-ext-public={public}"])
    argv = ["ct-check", "--suite=kernels", "--kernel=rc6", "--part=setup", f"--cflags={flags}"]
    public.write_text("decrypting\n")
    crypto_ext(*argv)
    public.write_text("")
    assert "a branch depends on 'decrypting'" in refusal(*argv)
