"""The steps that the harness takes a kernel through, and the outputs that they must give."""

import hashlib
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..errors import Error
from .algorithms import Algorithm, Answer, Kind
from .store import digest

TIMED_FUNCTION = "bench_session"
# The harness runs two sessions, of which the first is not counted.
WARMUP_CALLS = 1
SESSIONS = WARMUP_CALLS + 1

# Tables move on chip after some number of calls or of bytes, so the warm-up has plenty of both.
SHORT_CALLS = 256
_SHORT_CALL_BYTES = 16


class _Operation(IntEnum):
    """As in suites/harness/main.c."""

    SET_UP_ENCRYPTION = 0
    SET_UP_DECRYPTION = 1
    PROCESS = 2
    SESSIONS = 3


@dataclass(frozen=True)
class Session:
    """The end of a script, whose output is not known in advance."""

    algorithm: Algorithm
    key: bytes
    iv: bytes
    decrypt: bool
    warm_up: tuple[bytes, ...]
    data: bytes

    @property
    def size(self) -> int:
        return len(self.data)


@dataclass(frozen=True)
class Script:
    """The harness's standard input, and what is known of its standard output."""

    steps: bytes
    # The output starts with these, each under a name for the error message.
    answers: tuple[tuple[str, bytes], ...]
    output_size: int
    session: Session | None = None

    def check(self, output: bytes) -> str:
        """Compares the known answers, and returns a digest of the whole output."""
        require_size(output, self.output_size)
        position = 0
        for name, expected in self.answers:
            actual = output[position : position + len(expected)]
            if actual != expected:
                raise Error(f"wrong output for {name}: {actual.hex()}, not {expected.hex()}")
            position += len(expected)
        return digest(output)


def require_size(output: bytes, size: int) -> None:
    if len(output) != size:
        raise Error(
            f"wrong output: {len(output)} bytes instead of {size}; "
            "a driver must not print to standard output"
        )


def make_script(algorithm: Algorithm, size: int, decrypt: bool) -> Script:
    """The known answers in both directions, the warm-up, and last the timed session."""
    if algorithm.kind is Kind.OPERATION:
        return operation_script(algorithm.answers)
    steps, answers = [], []
    for number, answer in enumerate(algorithm.answers, 1):
        for name, setup, calls in _trials(algorithm, answer):
            steps.append(setup)
            for data, expected in calls:
                steps.append(process_step(data, len(expected)))
                answers.append((f"known answer {number} ({name})", expected))
    output_size = sum(len(expected) for _, expected in answers)

    key, iv = _noise("key", algorithm.key_size), _noise("iv", algorithm.iv_size)
    short = algorithm.whole_blocks(_SHORT_CALL_BYTES)
    warm_up = tuple(_noise(call, short) for call in range(SHORT_CALLS))
    session = Session(algorithm, key, iv, decrypt, warm_up, _noise("session", size))
    steps.append(setup_step(key, iv, decrypt))
    steps += [process_step(data, algorithm.output_size(short)) for data in warm_up]
    steps.append(_step(_Operation.SESSIONS, session.data, algorithm.output_size(size)))
    output_size += SHORT_CALLS * algorithm.output_size(short)
    output_size += SESSIONS * algorithm.output_size(size)
    return Script(b"".join(steps), tuple(answers), output_size, session)


def operation_script(answers: Sequence[Answer], timed: bool = True) -> Script:
    """Each known answer. The first comes last, as the timed session."""
    steps, expected = [], []
    for number, answer in reversed(list(enumerate(answers, 1))):
        session = timed and number == 1
        operation = _Operation.SESSIONS if session else _Operation.PROCESS
        steps += [
            setup_step(answer.key, b"", False),
            _step(operation, answer.input, len(answer.output)),
        ]
        expected += [(f"known answer {number}", answer.output)] * (1 + session * WARMUP_CALLS)
    return Script(b"".join(steps), tuple(expected), sum(len(output) for _, output in expected))


def secret_steps(
    algorithm: Algorithm, size: int, decrypt: bool, secret: Callable[[int], bytes]
) -> bytes:
    """Key setup, and unless `size` is 0 short calls and a long one, all on `secret` bytes."""
    steps = [setup_step(secret(algorithm.key_size), secret(algorithm.iv_size), decrypt)]
    for length in [*[_SHORT_CALL_BYTES] * SHORT_CALLS, size] if size else []:
        data = secret(algorithm.whole_blocks(length))
        steps.append(process_step(data, algorithm.output_size(len(data))))
    return b"".join(steps)


def _trials(
    algorithm: Algorithm, answer: Answer
) -> Iterator[tuple[str, bytes, list[tuple[bytes, bytes]]]]:
    """Turns a published vector into runs of calls: (name, setup, [(input, output)])."""
    if algorithm.kind is Kind.HASH:
        yield "digest", setup_step(b"", b"", False), [(answer.input, answer.output)] * 2
        return
    if algorithm.kind is Kind.BLOCK:
        # The vector says E(P) = C. In CBC mode the plaintext P ^ IV, P ^ C, P ^ C therefore
        # gives C, C, C, which checks the chaining too, within a call and from one to the next.
        iv = _noise("iv", algorithm.block_size)
        cipher = answer.output * 3
        plain = _xor(answer.input * 3, (iv + cipher)[: len(cipher)])
    else:
        iv = answer.iv
        plain = _noise("plain", len(answer.output))
        cipher = _xor(plain, answer.output)
    split = split_point(algorithm, answer)
    calls = [(plain[part], cipher[part]) for part in (slice(split), slice(split, None))]
    calls = [call for call in calls if call[0]]
    yield "encryption", setup_step(answer.key, iv, False), calls
    yield "decryption", setup_step(answer.key, iv, True), [(c, p) for p, c in calls]


def split_point(algorithm: Algorithm, answer: Answer) -> int:
    """The length of the first of the two calls that check a cipher's known answer."""
    if algorithm.kind is Kind.BLOCK:
        return 2 * len(answer.output)
    return algorithm.whole_blocks(len(answer.output) // 2)


def process_step(data: bytes, output_size: int) -> bytes:
    return _step(_Operation.PROCESS, data, output_size)


def setup_step(key: bytes, iv: bytes, decrypt: bool) -> bytes:
    operation = _Operation.SET_UP_DECRYPTION if decrypt else _Operation.SET_UP_ENCRYPTION
    return _step(operation, key + iv, len(key))


def _step(operation: _Operation, data: bytes, argument: int) -> bytes:
    return struct.pack("<III", operation, len(data), argument) + data


def _noise(seed: object, size: int) -> bytes:
    return hashlib.shake_128(str(seed).encode()).digest(size)


def _xor(left: bytes, right: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(left, right, strict=True))
