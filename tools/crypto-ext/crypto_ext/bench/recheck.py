"""Checks that the timed session did all of its work.

The known answers are a block or two long, and the baseline has the same driver, so neither would
notice a driver that goes wrong only in a long call. These checks are runs of their own, which
leave the timed run as it is.
"""

import hashlib
from collections.abc import Callable

from ..errors import Error
from .algorithms import Algorithm, Kind
from .session import SESSIONS, Session, process_step, setup_step, split_point

# Runs the program on some steps, and returns its output, which must have the given size.
Run = Callable[[bytes, int], bytes]

# A cipher leaves this many bytes as they were by chance once in 2**64 times.
_WINDOW = 8
# These keep the checks of the longest session shorter than its timing.
_CALLS_PER_SESSION = 4096
_BYTES_TO_HASH = 1 << 22
_MOST_POSITIONS = 256
# A shorter digest may stay the same by chance, so it gets several changes at each position.
_TRUSTED_DIGEST_BYTES = 6


def check_session(session: Session, output: bytes, run: Run) -> None:
    """`output` is all that the program wrote, which ends with the warm-up and the sessions."""
    if session.algorithm.kind is Kind.HASH:
        _check_digests(session, output, run)
    else:
        _check_cipher(session, output, run)


def _check_cipher(session: Session, output: bytes, run: Run) -> None:
    """Short calls in the other direction must give the input back."""
    algorithm, data = session.algorithm, session.data * SESSIONS
    results = output[-len(data) :]
    # A keystream of zeros measures the cost of a driver alone.
    if any(algorithm.answers[0].output):
        for at in range(0, len(data) - _WINDOW + 1, _WINDOW):
            if results[at : at + _WINDOW] == data[at : at + _WINDOW]:
                raise _wrong(session, f"leaves its input unchanged at byte {at % session.size:,}")

    # The known answers have shown that calls of this length work. A multiple is odd, so that the
    # calls end where no counter of the driver's wraps around.
    length = algorithm.block_size
    if algorithm.kind is Kind.STREAM:
        length = split_point(algorithm, algorithm.answers[0]) or length
    length *= session.size // length // _CALLS_PER_SESSION | 1
    earlier = output[-len(data) - sum(map(len, session.warm_up)) : -len(data)]
    calls = _pieces(earlier, len(session.warm_up[0]))
    calls += _pieces(results + bytes(-len(results) % length), length)
    steps = [setup_step(session.key, session.iv, not session.decrypt)]
    steps += [process_step(call, len(call)) for call in calls]
    returned = run(b"".join(steps), sum(map(len, calls)))[len(earlier) :][: len(data)]
    if returned != data:
        at = next(at for at, byte in enumerate(returned) if byte != data[at]) % session.size
        undo = "encrypting" if session.decrypt else "decrypting"
        raise _wrong(session, f"is wrong at byte {at:,}, as {undo} it in {length}-byte calls shows")


def _check_digests(session: Session, output: bytes, run: Run) -> None:
    """A hash has no short calls. One that Python lacks must at least depend on its whole input."""
    size = session.algorithm.output_size(session.size)
    digests = set(_pieces(output[-SESSIONS * size :], size))
    if name := _name_in_hashlib(session.algorithm):
        if digests != {expected := _hash(name, session.data, size)}:
            actual = min(digests - {expected})
            raise _wrong(session, f"gives {actual.hex()}, but its {name} is {expected.hex()}")
        return

    count = min(session.size, _MOST_POSITIONS, _BYTES_TO_HASH // session.size)
    positions = sorted({n * (session.size - 1) // max(count - 1, 1) for n in range(count)})
    changes = range(1, 1 - _TRUSTED_DIGEST_BYTES // -size)
    inputs = [session.data]
    for at in positions:
        before, byte, after = session.data[:at], session.data[at], session.data[at + 1 :]
        inputs += [before + bytes([byte ^ change]) + after for change in changes]
    steps = [setup_step(b"", b"", False), *(process_step(data, size) for data in inputs)]
    returned = run(b"".join(steps), len(inputs) * size)
    original = returned[:size]
    if digests != {original}:
        raise _wrong(session, "has a digest that depends on earlier calls")
    for at, changed in zip(positions, _pieces(returned[size:], len(changes) * size), strict=True):
        if changed == original * len(changes):
            raise _wrong(session, f"has the same digest when byte {at:,} changes")


def _name_in_hashlib(algorithm: Algorithm) -> str | None:
    """A hash is known by its answers, whatever a suite calls it."""
    for name in sorted(hashlib.algorithms_guaranteed):
        if all(_hash(name, a.input, len(a.output)) == a.output for a in algorithm.answers):
            return name
    return None


def _hash(name: str, data: bytes, size: int) -> bytes:
    if name.startswith("shake"):
        return (hashlib.shake_128 if name == "shake_128" else hashlib.shake_256)(data).digest(size)
    return hashlib.new(name, data, usedforsecurity=False).digest()


def _pieces(data: bytes, length: int) -> list[bytes]:
    return [data[at : at + length] for at in range(0, len(data), length)]


def _wrong(session: Session, problem: str) -> Error:
    return Error(f"wrong output: the {session.size:,}-byte session {problem}")
