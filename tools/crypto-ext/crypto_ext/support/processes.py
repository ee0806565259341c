"""Child processes that run beside this one."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any


@contextmanager
def process(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A child that does not outlive the block."""
    with subprocess.Popen(command, **options) as child:
        try:
            yield child
        finally:
            child.kill()
            child.wait()


def take_input(child: subprocess.Popen[bytes]) -> IO[bytes]:
    """The pipe to a child's standard input, which the caller must then close."""
    pipe, child.stdin = child.stdin, None
    assert pipe
    return pipe
