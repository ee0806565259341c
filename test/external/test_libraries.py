"""Whole libraries, built with either flag, pass their own tests of ciphers and digests."""

import re
import subprocess
from collections import Counter

import pytest

from cases import full
from crypto_ext.support.processes import process
from external.libraries import (
    BEARSSL,
    LIBRARIES,
    LIBTOMCRYPT,
    MBEDTLS,
    MBEDTLS_SUITES,
    OPENSSL,
    OPENSSL_PROGRAMS,
    RATIFIED,
    WOLFSSL,
    XCRYPT,
    build,
)
from toolchain import BIN, run

# Vectors of ciphers, digests and MACs in OpenSSL's test/recipes/30-test_evp_data.
EVP_FILES = "evpciph_*.txt", "evpmd_*.txt", "evpmac_*.txt"

AES_AND_SHA2 = {
    *("aes64esm", "aes64dsm"),
    *(f"sha{bits}{name}" for bits in (256, 512) for name in ("sig0", "sig1", "sum0", "sum1")),
}
ALSO_RATIFIED = {"bearssl": {"clmul"}, "openssl": {"sm4ed", "sm3p0", "sm3p1"}}


@pytest.fixture(params=[XCRYPT, full(RATIFIED)], ids=lambda each: each.name)
def setting(request):
    return request.param


def output_of(setting, folder, *command):
    done = run(*setting.emulator, *command, cwd=folder, timeout=3600)
    return done.stdout + done.stderr


def mnemonics_in(library, setting):
    archive = build(library, setting) / library.archive
    code = run(BIN / "llvm-objdump", "--disassemble", "--no-show-raw-insn", archive).stdout
    return Counter(re.findall(r"^ +\w+: +\t(\S+)", code, re.M))


@pytest.mark.parametrize(
    "library", [BEARSSL, *map(full, LIBRARIES[1:])], ids=lambda each: each.name
)
def test_cx_instructions_are_selected(library):
    found = mnemonics_in(library, XCRYPT)
    print(f"{sum(n for name, n in found.items() if name.startswith('cx.'))} cx instructions")
    kinds = {name.split(".")[1] for name in found if name.startswith("cx.")}
    assert kinds >= {"ptlux", "rolxw", "sbox", "sboxa", "xrolw"}


@pytest.mark.full
@pytest.mark.parametrize("library", LIBRARIES, ids=lambda each: each.name)
def test_ratified_instructions_are_selected(library):
    found = mnemonics_in(library, RATIFIED)
    wanted = AES_AND_SHA2 | ALSO_RATIFIED.get(library.name, set())
    print({name: found[name] for name in sorted(wanted)})
    assert wanted - set(found) == set()
    assert [name for name in found if name.startswith(("cx.", "<unknown>"))] == []


@pytest.mark.parametrize(
    "name",
    [
        *("MD5", "SHA256", "ChaCha20_ct", "EAX", "GCM"),
        *map(full, ["SHA1", "SHA224", "SHA384", "SHA512", "MD5_SHA1", "multihash", "HKDF", "PRF"]),
        *map(full, ["HMAC_DRBG", "AESCTR_DRBG", "CCM", "AES_big", "AES_CTRCBC_big"]),
        *(full(f"Poly1305_{version}") for version in ("ctmul", "ctmul32", "ctmulq", "i15")),
        *(full(f"GHASH_{version}") for version in ("ctmul", "ctmul32", "ctmul64")),
    ],
)
def test_bearssl(setting, name):
    assert "done.\n" in output_of(setting, build(BEARSSL, setting), "build/testcrypto", name)


@pytest.mark.parametrize(
    "name", ["DES_tab", *map(full, ["DES_ct", "AES_small", "AES_ct", "AES_ct64", "HMAC"])]
)
def test_bearssl_known_answers(setting, name):
    """Stops at the first dot, which the millions of rounds that follow them print."""
    command = [*setting.emulator, build(BEARSSL, setting) / "build/testcrypto", name]
    with process(command, stdout=subprocess.PIPE) as guest:
        assert b"." in iter(lambda: guest.stdout.read(1), b"")


@pytest.mark.full
@pytest.mark.parametrize(
    "name", ["store", "rotate", "misc", "cipher_hash", "mac", "modes", "file", "multi", "prng"]
)
def test_libtomcrypt(setting, name):
    output = output_of(setting, build(LIBTOMCRYPT, setting), "./test", f"{name}_test")
    assert "SUCCESS: passed=1 failed=0 nop=0" in output


@pytest.mark.full
@pytest.mark.parametrize("name", MBEDTLS_SUITES)
def test_mbedtls(setting, name):
    output = output_of(setting, build(MBEDTLS, setting) / "out/tests", f"./test_suite_{name}")
    tests, skipped = re.search(r"PASSED \((\d+) / \1 tests \((\d+) skipped", output).groups()
    print(f"{int(tests) - int(skipped)} cases")
    assert int(tests) > int(skipped)


@pytest.mark.full
@pytest.mark.parametrize("name", OPENSSL_PROGRAMS)
def test_openssl(setting, name):
    output = output_of(setting, build(OPENSSL, setting), f"test/{name}")
    assert re.search(r"^ok 1 ", output, re.M), output


@pytest.mark.full
@pytest.mark.parametrize("pattern", EVP_FILES)
def test_openssl_vectors(setting, pattern):
    tree = build(OPENSSL, setting)
    files = sorted(tree.glob(f"test/recipes/30-test_evp_data/{pattern}"))
    output = output_of(
        setting, tree, "test/evp_test", "-config", "test/default-and-legacy.cnf", *files
    )
    counts = re.findall(r"Completed (\d+) tests with 0 errors and (\d+) skipped", output)
    assert len(counts) == len(files)
    cases = sum(int(tests) for tests, _ in counts)
    print(f"{cases} cases, {sum(int(skipped) for _, skipped in counts)} skipped")
    assert cases


@pytest.mark.full
def test_wolfssl(setting):
    output = output_of(setting, build(WOLFSSL, setting), "wolfcrypt/test/testwolfcrypt")
    passed = re.findall(r"^(\S+) +test passed!", output, re.M)
    print(f"{len(passed)} tests")
    assert {"AES", "AES-GCM", "ARC4", "Chacha", "DES3", "MD5", "SHA-256", "SHA-512"} <= set(passed)
