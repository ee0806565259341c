"""How problems reach the user: as a message, without a traceback."""

import sys


class Error(Exception):
    """A failure whose text names the cause."""


def print_error(message: str) -> None:
    print(f"crypto-ext: error: {message}", file=sys.stderr)


def print_note(message: str) -> None:
    print(f"crypto-ext: note: {message}", file=sys.stderr)
