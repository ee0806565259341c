"""Runs independent jobs on all processors, with progress on standard error."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from typing import TypeVar

import psutil  # type: ignore

from ..errors import Error

Job = TypeVar("Job", bound=Hashable)
Result = TypeVar("Result")

_SECONDS_BETWEEN_LOG_LINES = 10


def processors() -> int:
    return len(os.sched_getaffinity(0))


def run_all(
    title: str, work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> dict[Job, Result | Error]:
    """Does `work` once for each distinct job. One job's Error does not stop the others."""
    results: dict[Job, Result | Error] = {}
    with ThreadPoolExecutor(workers) as pool:
        futures = {}
        try:
            for job in dict.fromkeys(jobs):
                try:
                    futures[pool.submit(work, job)] = job
                except RuntimeError:
                    raise Error("cannot start a thread: out of memory or of processes") from None
            with _Progress(title, len(futures)) as progress:
                for future in as_completed(futures):
                    try:
                        results[futures[future]] = future.result()
                    except Error as error:
                        results[futures[future]] = error
                    progress.advance()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            # A running job may start another program after the last was stopped.
            while running := [future for future in futures if future.running()]:
                _stop_children()
                wait(running, timeout=0.1)
            raise
    return results


def _stop_children() -> None:
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            child.kill()


class _Progress:
    """A counter that is redrawn on a terminal, and logged now and then anywhere else."""

    def __init__(self, title: str, total: int) -> None:
        self._title = title
        self._total = total
        self._done = 0
        self._shown_at = 0.0
        self._terminal = sys.stderr.isatty()

    def __enter__(self) -> "_Progress":
        if self._total:
            self._show()
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal:
            _redraw("")

    def advance(self) -> None:
        self._done += 1
        if self._terminal or time.monotonic() - self._shown_at > _SECONDS_BETWEEN_LOG_LINES:
            self._show()

    def _show(self) -> None:
        text = f"{self._title} {self._done}/{self._total}"
        if self._terminal:
            _redraw(text)
        else:
            print(text, file=sys.stderr, flush=True)
        self._shown_at = time.monotonic()


def _redraw(line: str) -> None:
    """Goes around sys.stderr, which lets no control character through."""
    os.write(sys.stderr.fileno(), f"\r\033[K{line}".encode())
