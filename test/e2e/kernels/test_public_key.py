"""The public-key kernels against Python's integers, at each limb width, natively and emulated."""

import os
import random
from functools import cache

import pytest

from cases import full
from command import COMMAND, bench_rows, crypto_ext, refusal
from crypto_ext.bench.algorithms import HARNESS, Answer
from crypto_ext.bench.session import operation_script
from crypto_ext.bench.suite import load_suite
from crypto_ext.report.lab import Lab, Own
from crypto_ext.report.public_key import limb_operations
from e2e.kernels import public_key_model as model
from e2e.kernels.public_key_model import BASE, G, N, P, Q, pack
from toolchain import BIN, ROOT, STOCK_CC, run

SUITE = load_suite("public-key")
KERNELS = ROOT / "kernels" / "public-key"

NATIVE = [STOCK_CC, "-fsanitize=undefined", "-fsanitize-trap"]
RV64 = [BIN / "clang", "-static", "-march=rv64gc_zbkc", "-mcrypto-ext"]
RV32 = [BIN / "clang", "--target=riscv32-unknown-elf", "-march=rv32imc_zbkc", "-mcrypto-ext"]
WIDE = ["-Xclang", "-fexperimental-max-bitint-width=256"]
BUILDS = [
    pytest.param((NATIVE, 32), id="native-32"),
    pytest.param((NATIVE, 64), id="native-64"),
    pytest.param((NATIVE, 128), id="native-128"),
    pytest.param((RV32, 32), id="rv32-32"),
    pytest.param((RV64, 32), id="rv64-32"),
    pytest.param((RV64, 64), id="rv64-64"),
    full((RV32, 64), id="rv32-64"),
    full((RV64 + WIDE, 128), id="rv64-128"),
]


def flip(data, position=-1):
    changed = bytearray(data)
    changed[position] ^= 1
    return bytes(changed)


def rsa_cases(rng):
    public, private = model.rsa_keys(rng)
    p, q, dp, dq, _ = model.unpack(64, private)
    swapped = pack(64, q, p, dq, dp, pow(p, -1, q))
    for m in (0, 1, p, q, p * q - 1, p * q, rng.randrange(p * q), rng.randrange(p * q)):
        yield "rsa-encrypt", public, pack(128, m)
        yield "rsa-sign", private, pack(128, m)
        yield "rsa-sign", swapped, pack(128, m)
    # Limbs of all ones or all zeros reach the rare carries.
    for n in (2**1024 - 1, 2**1024 - 2**512 - 1, 2**1023 + 1, 2**64 + 1, 3):
        for e in (0, 1, 3, 2**32 - 1):
            for m in (n - 1, n - 2, rng.randrange(n)):
                yield "rsa-encrypt", pack(128, n) + pack(4, e), pack(128, m)


def signature_cases(name, private, public, order, rng):
    size = len(private)
    for k in (0, order):
        yield f"{name}-sign", private, pack(size, k) + bytes(20)
    for digest in (bytes(20), b"\xff" * 20, rng.randbytes(20)):
        data = pack(size, rng.randrange(1, order)) + digest
        yield f"{name}-sign", private, data
        signature = model.OPERATIONS[f"{name}-sign"](private, data)
        yield f"{name}-verify", public, digest + signature
    for position in (0, -size - 1, -1):
        yield f"{name}-verify", public, flip(digest + signature, position)
    yield f"{name}-verify", flip(public), digest + signature
    for r, s in ((0, 1), (1, 0), (order, 1), (1, order)):
        yield f"{name}-verify", public, digest + pack(size, r, s)


def group_cases(rng):
    x = rng.randrange(1, Q)
    private, public = pack(20, x), pack(128, pow(G, x, P))
    for exponent in (0, 1, 2, 2**32, 2**159, 2**159 - 1, Q - 1, Q, x):
        yield "dh", pack(20, exponent), public
    for number in (0, 1, P - 1, P, rng.randrange(P)):
        yield "dh", private, pack(128, number)
        data = pack(20, rng.randrange(1, Q)) + pack(128, number)
        yield "elgamal-encrypt", public, data
        yield "elgamal-decrypt", private, model.elgamal_encrypt(public, data) or bytes(256)
    yield from signature_cases("dsa", private, public, Q, rng)


def curve_cases(rng):
    d, k = rng.randrange(1, N), rng.randrange(1, N)
    point = model.multiply(d, BASE)
    private, public = pack(21, d), pack(21, *point)
    root_of_b = model.B
    for _ in range(162):
        root_of_b = model.times(root_of_b, root_of_b)
    order_two = 0, root_of_b
    unreduced = point[0] ^ model.POLYNOMIAL, point[1]
    for scalar in (0, 1, 2, 3, 2**162 - 1, N - 1, N, k):
        yield "ecdh", pack(21, scalar), public
    for peer in (order_two, model.add(point, order_two), unreduced, (point[0], point[1] ^ 1)):
        yield "ecdh", private, pack(21, *peer)

    # The last addition is of two points, of a point and itself, and of opposites.
    mask = model.multiply(k, point)
    for other in (BASE, mask, model.negate(mask)):
        yield "ec-elgamal-encrypt", public, pack(21, k, *other)
        yield "ec-elgamal-decrypt", private, pack(21, *model.multiply(k, BASE), *other)
    yield from signature_cases("ecdsa", private, public, N, rng)
    # With r = s = 1, the verifier's sum is (z + d) * g, here the point at infinity.
    yield "ecdsa-verify", pack(21, *model.negate(BASE)), pack(20, 1) + pack(21, 1, 1)


def answer(name, key, data):
    result = model.OPERATIONS[name](key, data)
    return Answer(key, b"", data, b"\1" if result is None else b"\0" + result)


@cache
def answers():
    rng = random.Random(2004)
    result = {name: list(SUITE.kernels[name].algorithm.answers) for name in model.OPERATIONS}
    for name, key, data in (*rsa_cases(rng), *group_cases(rng), *curve_cases(rng)):
        result[name].append(answer(name, key, data))
    return result


@pytest.fixture(scope="module", params=BUILDS)
def commands(request, tmp_path_factory):
    """For each field multiplication, a program whose operation the environment chooses."""
    (compiler, bits), folder = request.param, tmp_path_factory.mktemp("public-key")
    sources = [*KERNELS.glob("*.c"), SUITE.directory / "driver.c", HARNESS / "main.c"]
    flags = ["-O2", f"-DLIMB_BITS={bits}", f"-I{KERNELS.parent}", f"-I{HARNESS}"]
    flags += ["-include", "stdlib.h", '-DOPERATION=atoi(getenv("OPERATION"))']
    run(*compiler, *flags, "-c", *sources, cwd=folder)
    shared = [path for path in folder.glob("*.o") if not path.match("field_*")]
    emulator = [] if compiler is NATIVE else [COMMAND, "run"]
    result = {}
    for field in ("schoolbook", "comb"):
        run(*compiler, *shared, folder / f"field_{field}.o", "-o", folder / field)
        result[field] = [*emulator, folder / field]
    return result


@pytest.mark.parametrize("name", SUITE.kernels)
def test_the_kernel_agrees_with_the_model(commands, name):
    operation = name.removesuffix("-comb")
    # The model lists the operations in the order of the driver's enumeration.
    number = list(model.OPERATIONS).index(operation)
    script = operation_script(answers()[operation], timed=False)
    command = commands["comb" if name.endswith("-comb") else "schoolbook"]
    environment = os.environ | {"OPERATION": str(number)}
    script.check(run(*command, input=script.steps, text=False, env=environment).stdout)


@pytest.mark.parametrize("name", model.OPERATIONS)
def test_the_model_gives_the_suites_answers_and_each_operation_both_succeeds_and_refuses(name):
    for known in SUITE.kernels[name].algorithm.answers:
        assert answer(name, known.key, known.input) == known
    assert {each.output[0] for each in answers()[name]} == {0, 1}


def test_bench_times_one_operation_whatever_the_session_length():
    argv = ["--suite", "public-key", "--kernel", "rsa-encrypt", "--mcpu", "cx-1w"]
    (row,) = bench_rows(*argv, "--bytes", "16,4096")
    assert (row["bytes"], row["direction"]) == (128, "operation")
    # 19 Montgomery multiplications, each of 2 * 16 * 16 products.
    assert 10 < row["instructions"] / (19 * 512) < 20
    table = crypto_ext("bench", *argv).stdout
    assert "one operation" in table
    assert "B/kcycle" not in table
    assert "--decrypt is for ciphers" in refusal("bench", *argv, "--decrypt")
    assert "no keys for operations" in refusal("ct-check", *argv)


def test_a_two_result_multiplier_gets_every_product_as_a_pair():
    argv = ["--suite", "public-key", "--kernel", "rsa-encrypt", "--mcpu", "fiskiran-2w-pairs"]
    (row,) = bench_rows(*argv)
    assert row["fused_pairs"] == 19 * 512


def test_limb_operations_are_counted_at_128_bits(tmp_path):
    counts = limb_operations(Lab(Own([], [], None), tmp_path, 1), ["rsa-encrypt"], 128)
    # Each multiplication has 2 * 8 * 8 products, 2 * 8 carries, and perhaps a subtraction.
    assert 19 * (128 + 16) <= counts["rsa-encrypt"] <= 19 * (128 + 16 + 8)


@pytest.mark.full
def test_bench_checks_every_operation():
    rows = bench_rows("--suite", "public-key", "--mcpu", "cx-1w", timeout=3600)
    assert [row["kernel"] for row in rows] == list(SUITE.kernels)
