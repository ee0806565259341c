"""Standard streams on which a user's names stay text, whoever prints them."""

import io
import sys
from typing import TextIO

from .files import naming
from .words import printable_lines


class _Stream(io.TextIOWrapper):
    def __init__(self, original: TextIO, title: str) -> None:
        self._title = title
        super().__init__(
            original.buffer,
            original.encoding,
            errors="replace",
            line_buffering=bool(original.line_buffering),
            write_through=True,
        )

    def write(self, text: str) -> int:
        with naming(self._title):
            return super().write(printable_lines(text))

    def flush(self) -> None:
        with naming(self._title):
            super().flush()

    def close(self) -> None:
        """The buffer is still the original stream's."""


def filter_standard_streams() -> None:
    # Python has None for a stream that was closed before it started.
    sys.stdout = sys.stdout and _Stream(sys.stdout, "standard output")
    sys.stderr = sys.stderr and _Stream(sys.stderr, "standard error")
