"""Every build of every kernel against published vectors and against Crypto++ or a model."""

import random
import struct
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pytest

from cases import full
from command import COMMAND
from crypto_ext.bench.algorithms import Kind, standard_algorithms
from e2e.kernels import ascon_model
from sources import plain_kernels
from toolchain import ROOT, STOCK_CC, STOCK_CXX, compile_program, run

KERNELS = ROOT / "kernels"
INPUTS = Path(__file__).parent / "Inputs"


@dataclass(frozen=True)
class Kernel:
    key_sizes: range | tuple[int, ...] = (0,)
    iv_sizes: tuple[int, ...] = (0,)
    unit: int = 1
    longest: int = 700
    digest_size: int = 0
    tag_size: int = 0


def block_cipher(block_size, key_sizes):
    return Kernel(key_sizes, (block_size,), unit=block_size)


# HC-128 and RC4 get messages that go round their tables more than once.
ALL = {
    "aes": block_cipher(16, (16, 24, 32)),
    "des": block_cipher(8, (8,)),
    "3des": block_cipher(8, (24,)),
    "blowfish": block_cipher(8, range(4, 57)),
    "idea": block_cipher(8, (16,)),
    "mars": block_cipher(16, range(16, 57, 8)),
    "rc5": block_cipher(8, range(256)),
    "rc6": block_cipher(16, (16, 24, 32)),
    "twofish": block_cipher(16, (16, 24, 32)),
    "serpent": block_cipher(16, (16, 24, 32)),
    "sm4": block_cipher(16, (16,)),
    "rc4": Kernel(range(1, 257), longest=1500),
    "hc128": Kernel((16,), (16,), longest=6000),
    "rabbit": Kernel((16,), (0, 8)),
    "salsa20": Kernel((16, 32), (8,)),
    "sosemanuk": Kernel(range(1, 33), (16,)),
    "chacha20": Kernel((32,), (12,)),
    "md5": Kernel(digest_size=16),
    "sha1": Kernel(digest_size=20),
    "sha256": Kernel(digest_size=32),
    "sha384": Kernel(digest_size=48),
    "sha512": Kernel(digest_size=64),
    "sm3": Kernel(digest_size=32),
    "gcm": Kernel((16, 24, 32), (12,), tag_size=16),
    "ccm": Kernel((16, 24, 32), (12,), tag_size=16),
    "chachapoly": Kernel((32,), (12,), tag_size=16),
    "ascon": Kernel((16,), (16,), tag_size=16, longest=200),
    "ctr": Kernel((16, 24, 32), (16,)),
    "xts": block_cipher(16, (32, 64)),
    "camellia": block_cipher(16, (16, 24, 32)),
    "aria": block_cipher(16, (16, 24, 32)),
    "sha3": Kernel(digest_size=32),
    "blake2b": Kernel(digest_size=64),
    "blake2s": Kernel(digest_size=32),
    "crc32": Kernel(digest_size=4),
}
# By the names of bench, where those differ.
FAMILIES = {
    **{f"aes{bits}": "aes" for bits in (128, 192, 256)},
    **{f"aes128-{mode}": mode for mode in ("gcm", "ccm", "ctr", "xts")},
    "chacha20-poly1305": "chachapoly",
    "ascon-aead128": "ascon",
    "sha3-256": "sha3",
}
SUITES = {
    "kernels": tuple(ALL),
    "hand": ("aes", "des", "3des", "blowfish", "idea", "mars", "rc4", "rc6", "twofish"),
    "zkn": ("aes",),
}


@dataclass(frozen=True)
class Request:
    """The `request` of Inputs/request.h."""

    kernel: str
    key: bytes
    iv: bytes
    data: bytes
    decrypt: bool = False
    split: int = 0
    offset: int = 0
    in_place: bool = False

    def __bytes__(self):
        sizes = len(self.key), len(self.iv), len(self.data)
        fields = self.kernel.encode(), self.decrypt, *sizes, self.split, self.offset, self.in_place
        return struct.pack("<16s7I", *fields) + self.key + self.iv + self.data


def ask(command, requests):
    """The output for each request, or None where the key or the tag was refused."""
    reply = run(*command, input=b"".join(map(bytes, requests)), text=False).stdout
    outputs = []
    for request in requests:
        (refused,) = struct.unpack_from("<i", reply)
        kernel = ALL[request.kernel]
        growth = -kernel.tag_size if request.decrypt else kernel.tag_size
        size = 0 if refused else kernel.digest_size or len(request.data) + growth
        outputs.append(None if refused else reply[4 : 4 + size])
        reply = reply[4 + size :]
    assert not reply
    return outputs


def published_vectors():
    """Those that bench checks, and a few more."""
    for name, algorithm in standard_algorithms().items():
        kernel = FAMILIES.get(name, name)
        for answer in algorithm.answers:
            iv = answer.iv or bytes(algorithm.iv_size)
            data = bytes(len(answer.output)) if algorithm.kind is Kind.STREAM else answer.input
            request = Request(
                kernel, answer.key, iv, answer.header + data, split=len(answer.header)
            )
            yield request, answer.header + answer.output + answer.tag
    for line in (INPUTS / "vectors.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            kernel, *fields = line.split()
            key, iv, data, output = (bytes.fromhex(field.strip("-")) for field in fields)
            yield Request(kernel, key, iv, data), output


def random_requests(name):
    kernel, rng = ALL[name], random.Random(name)

    def request(units, fill=rng.randbytes):
        return Request(
            name,
            key=fill(rng.choice(kernel.key_sizes)),
            iv=fill(rng.choice(kernel.iv_sizes)),
            data=fill(units * kernel.unit),
            split=rng.randint(0, units) * kernel.unit,
            offset=rng.randrange(16),
            in_place=rng.random() < 0.5,
        )

    def mostly_zeros(size):
        """Reaches IDEA's operands of 65536 and MARS's long runs."""
        return bytes(rng.choice((0, 0, 0, 0, 1, 255)) for _ in range(size))

    most = kernel.longest // kernel.unit
    padding_edges = (55, 56, 63, 64, 111, 112, 127, 128, 135, 136) if kernel.digest_size else ()
    lengths = (0, 1, most, *padding_edges, *(rng.randint(2, most) for _ in range(5)))
    requests = [*map(request, lengths), *(request(3, mostly_zeros) for _ in range(4))]
    if kernel.tag_size:
        # Headers and texts that end at the edge of a block; CCM's header starts two bytes in.
        requests += [replace(request(n + 32), split=n) for n in (0, 14, 15, 16, 30, 32)]
    if name == "ctr":
        # Counters that carry out of 32, 64 and 128 bits.
        requests += [replace(request(80), iv=bytes(16 - n) + b"\xff" * n) for n in (4, 8, 16)]
    return requests


@dataclass(frozen=True)
class Build:
    suite: str
    xlen: int | None  # None is the host.
    ext: str | None = None
    wide: bool = False  # Whether `hand` takes its versions for a wide core.

    def __str__(self):
        machine = f"rv{self.xlen}" if self.xlen else "native"
        return f"{self.suite}-{machine}-{self.ext or 'noflag'}{'-wide' * self.wide}"

    def sources(self):
        plain = plain_kernels()
        if self.suite == "kernels":
            return plain
        if self.suite == "zkn":
            return [KERNELS / "hand/aes_zkn.c", KERNELS / "aes/aes.c"]
        twins = [(path, KERNELS / "hand" / path.name) for path in plain]
        return [path for pair in twins if pair[1].exists() for path in pair]

    def flags(self):
        flags = [f"-mcrypto-ext={self.ext}"] if self.ext else []
        if self.suite == "hand":
            return [*flags, "-DHAND", "-fno-crypto-idioms", *["-DBENCH_ISSUE_WIDTH=4"] * self.wide]
        if self.suite == "zkn":
            return ["-DZKN", f"-march={'rv64gc' if self.xlen == 64 else 'rv32imc'}_zkne_zknd"]
        return flags


def builds():
    yield Build("kernels", None)
    for xlen in (64, 32):
        yield Build("kernels", xlen)
        yield Build("kernels", xlen, "full")
        yield Build("kernels" if xlen == 64 else "hand", xlen, "full,vptlu")
        for ext in ("burke", "pax", "none", "vptlu"):
            yield full(Build("kernels", xlen, ext))
        for ext in ("burke", "pax", "full"):
            yield Build("hand", xlen, ext)
        for ext in ("pax", "full"):
            yield Build("hand", xlen, ext, wide=True)
        for ext in ("none", "ptlux", "rot,xbox,ptlu", "vptlu"):
            yield full(Build("hand", xlen, ext))
        for ext in ("ptlux", "rot,xbox,ptlu"):
            yield full(Build("hand", xlen, ext, wide=True))
        yield Build("zkn", xlen)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tables")
    run(sys.executable, KERNELS / "tables/generate.py", directory)
    return directory


@pytest.fixture(scope="module")
def command_for(tables, tmp_path_factory):
    """Compiles a build once, and gives the command that runs it."""

    @cache
    def command(build):
        program = tmp_path_factory.mktemp(str(build)) / "runner"
        sources = [INPUTS / "runner.c", *build.sources()]
        flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{KERNELS}", f"-I{tables}"]
        if build.xlen is None:
            checks = ["-pedantic", "-fsanitize=undefined", "-fsanitize-trap=undefined"]
            run(STOCK_CC, *flags, *checks, *sources, "-o", program)
            return [program]
        compile_program(sources, program, *flags, *build.flags(), xlen=build.xlen)
        return [COMMAND, "run", program]

    return command


@pytest.fixture(scope="module")
def cryptopp_answers(tmp_path_factory):
    oracle = tmp_path_factory.mktemp("oracle") / "oracle"
    run(STOCK_CXX, INPUTS / "oracle.cpp", "-lcrypto++", "-o", oracle)
    requests = [request for name in ALL if name != "ascon" for request in random_requests(name)]
    modelled = [(request, sealed_by_model(request)) for request in random_requests("ascon")]
    return [*zip(requests, ask([oracle], requests), strict=True), *modelled]


def sealed_by_model(request):
    header, text = request.data[: request.split], request.data[request.split :]
    return header + ascon_model.seal(request.key, request.iv, header, text)


def test_the_model_of_ascon_gives_the_published_vectors():
    requests, outputs = zip(
        *(c for c in published_vectors() if c[0].kernel == "ascon"), strict=True
    )
    assert tuple(map(sealed_by_model, requests)) == outputs


def check_both_directions(command, suite, answers):
    cases = [(request, output) for request, output in answers if request.kernel in SUITES[suite]]
    assert {request.kernel for request, _ in cases} == set(SUITES[suite])
    cases += [
        (replace(request, data=output, decrypt=True), request.data)
        for request, output in cases
        if not ALL[request.kernel].digest_size
    ]
    outputs = ask(command, [request for request, _ in cases])
    wrong = [case[0] for case, output in zip(cases, outputs, strict=True) if output != case[1]]
    assert sorted({(request.kernel, request.decrypt) for request in wrong}) == [], wrong[0]


@pytest.mark.parametrize("build", list(builds()), ids=str)
class TestBuild:
    def test_gives_the_published_vectors(self, build, command_for):
        check_both_directions(command_for(build), build.suite, published_vectors())

    def test_agrees_with_cryptopp(self, build, command_for, cryptopp_answers):
        check_both_directions(command_for(build), build.suite, cryptopp_answers)

    def test_decrypts_what_the_baseline_encrypts_and_the_reverse(self, build, command_for):
        ciphers = [name for name in SUITES[build.suite] if not ALL[name].digest_size]
        requests = [random_requests(name)[3] for name in ciphers]
        ours, baseline = command_for(build), command_for(Build("kernels", build.xlen))
        for sender, receiver in ((ours, baseline), (baseline, ours)):
            sent = zip(requests, ask(sender, requests), strict=True)
            received = ask(receiver, [replace(r, data=data, decrypt=True) for r, data in sent])
            assert received == [request.data for request in requests]

    def test_refuses_keys_of_the_wrong_size(self, build, command_for):
        requests = [
            Request(name, bytes(size), bytes(ALL[name].iv_sizes[0]), b"")
            for name in SUITES[build.suite]
            if not ALL[name].digest_size
            for size in ([300] if name in ("rc5", "rc6") else [0, 300])
        ]
        assert ask(command_for(build), requests) == [None] * len(requests)


@pytest.mark.parametrize("name", [name for name in ALL if ALL[name].tag_size])
def test_an_aead_refuses_a_packet_with_any_byte_changed(name, command_for):
    command, rng = command_for(Build("kernels", None)), random.Random(name)
    key, iv = rng.randbytes(ALL[name].key_sizes[0]), rng.randbytes(ALL[name].iv_sizes[0])
    request = Request(name, key, iv, rng.randbytes(60), split=21)
    (sealed,) = ask(command, [request])
    packets = [
        sealed[:at] + bytes([byte ^ 0x80]) + sealed[at + 1 :] for at, byte in enumerate(sealed)
    ]
    opened = ask(
        command, [replace(request, data=data, decrypt=True) for data in [sealed, *packets]]
    )
    assert opened == [request.data, *[None] * len(sealed)]


def test_the_generator_names_a_directory_that_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    done = run(sys.executable, KERNELS / "tables/generate.py", tmp_path / "file", check=False)
    assert done.returncode == 1
    assert f"cannot write {tmp_path / 'file'}" in done.stderr
