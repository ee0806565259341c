"""Which rows the record holds."""

import itertools
from collections.abc import Iterator, Sequence

from crypto_ext.bench.algorithms import BURKE_CIPHERS, Kind
from crypto_ext.bench.suite import load_suite, shipped_suites

from .record import Row

CORES = ("cx-1w", "cx-4w")
FISKIRAN_CIPHERS = ("aes128", "blowfish", "mars", "twofish", "rc4")
CONSTANT_TIME_CIPHERS = ("aes128", "des", "blowfish", "twofish")
# Those of the README.
AES_LIBRARIES = ("openssl", "libtomcrypt")
VECTOR_LIBRARIES = ("wolfssl", "openssl", "bearssl", "libtomcrypt")

CONSTANT_TIME = "-mcrypto-ext-constant-time"
STRICT_ALIGN = "-mscalar-strict-align"
WIDEN_TABLES = "-mllvm -xcrypt-widen-tables"

# The others take minutes, in the same two multiplications as these.
_OPERATIONS = ("rsa-encrypt", "ecdh")


def all_rows() -> list[Row]:
    return sorted({*_every_kernel(), *_for_the_manual()})


def _every_kernel() -> Iterator[Row]:
    for suite in map(load_suite, shipped_suites()):
        xlens = [xlen for xlen in (32, 64) if xlen not in suite.unsupported]
        exts = [",".join(suite.extensions)] if suite.extensions else ["burke", "pax", "full"]
        for name, kernel in suite.kernels.items():
            size = [kernel.algorithm.session_size(4096)]
            if kernel.algorithm.kind is not Kind.OPERATION:
                yield from _rows([suite.name], [name], CORES, xlen=xlens, ext=exts, bytes=size)
            elif name in _OPERATIONS:
                yield from _rows([suite.name], [name], ["cx-1w"], xlen=xlens, bytes=size)


def _for_the_manual() -> Iterator[Row]:
    plain, both, profiles = ["kernels"], ["kernels", "hand"], ["burke", "full"]
    yield from _rows(plain, BURKE_CIPHERS, CORES, ext=["none"])
    yield from _rows(plain, BURKE_CIPHERS, CORES, ext=profiles, baseline=["bitmanip"])

    yield from _rows(plain, BURKE_CIPHERS, CORES, ext=profiles, cflags=[STRICT_ALIGN])
    yield from _rows(plain, BURKE_CIPHERS, CORES, baseline=["base"], cflags=[STRICT_ALIGN])
    yield from _rows(AES_LIBRARIES, ["aes128"], CORES, cflags=[STRICT_ALIGN])

    against_burke = {"baseline": ["rotates", "base"], "baseline_mcpu": ["cx-4w-base"]}
    yield from _rows(both, BURKE_CIPHERS, ["cx-4w"], ext=["burke"], **against_burke)

    yield from _rows(both, FISKIRAN_CIPHERS, ["cx-1w-128"], xlen=[128], ext=["pax", "full"])
    yield from _rows(VECTOR_LIBRARIES, ["aes128"], ["cx-1w-128"], xlen=[128])

    cflags = ["", CONSTANT_TIME]
    yield from _rows(plain, CONSTANT_TIME_CIPHERS, ["cx-1w"], bytes=[16, 4096], cflags=cflags)

    yield Row("kernels", "3des", "cx-4w", ext="burke", cflags=WIDEN_TABLES)
    yield Row("kernels", "sha1", "cx-dataflow")


def _rows(
    suites: Sequence[str],
    kernels: Sequence[str],
    cores: Sequence[str],
    **others: Sequence[str | int],
) -> Iterator[Row]:
    """Every combination. `others` are further fields of Row."""
    rest = [others.pop(field, [default]) for field, default in Row._field_defaults.items()]
    assert not others
    return map(Row._make, itertools.product(suites, kernels, cores, *rest))
