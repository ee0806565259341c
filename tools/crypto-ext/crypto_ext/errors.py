"""How problems reach the user: as a message, without a traceback."""

import sys

from .support.memory import memory_limits, ran_out


class Error(Exception):
    """A failure whose text names the cause."""


def print_error(message: str) -> None:
    # A tool that meets a limit on memory says so in words of its own.
    if memory_limits() and ran_out(message) and "out of memory" not in message:
        message = f"out of memory: {message}"
    print(f"crypto-ext: error: {message}", file=sys.stderr)


def print_note(message: str) -> None:
    print(f"crypto-ext: note: {message}", file=sys.stderr)
