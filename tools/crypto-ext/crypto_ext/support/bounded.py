"""Runs a program of the user's, which may never end or never stop printing."""

import os
import selectors
import subprocess
import time
from collections.abc import Sequence
from typing import IO, Any

from .processes import process

_CHUNK = 1 << 16


class TooMuchOutputError(Exception):
    def __init__(self, stream: str, limit: int) -> None:
        super().__init__(f"more than {limit:,} bytes to standard {stream}")


def run_bounded(
    command: Sequence[str],
    output_limit: int,
    error_limit: int,
    seconds: float | None = None,
    **options: Any,
) -> subprocess.CompletedProcess[bytes]:
    """Like subprocess.run with both streams captured, but kills a program that passes a limit."""
    deadline = None if seconds is None else time.monotonic() + seconds

    def time_left() -> float | None:
        if deadline is None:
            return None
        if (left := deadline - time.monotonic()) <= 0:
            raise subprocess.TimeoutExpired(command, seconds or 0)
        return left

    output, errors = bytearray(), bytearray()
    with (
        process(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as child,
        selectors.DefaultSelector() as selector,
    ):

        def watch(pipe: IO[bytes] | None, *data: object) -> None:
            assert pipe
            selector.register(pipe, selectors.EVENT_READ, data)

        watch(child.stdout, "output", output, output_limit)
        watch(child.stderr, "error", errors, error_limit)
        while selector.get_map():
            for key, _ in selector.select(time_left()):
                stream, received, limit = key.data
                if not (chunk := os.read(key.fd, _CHUNK)):
                    selector.unregister(key.fileobj)
                received.extend(chunk)
                if len(received) > limit:
                    raise TooMuchOutputError(stream, limit)
        status = child.wait(time_left())
    return subprocess.CompletedProcess(command, status, bytes(output), bytes(errors))
