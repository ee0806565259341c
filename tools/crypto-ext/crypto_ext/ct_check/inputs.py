"""Checks a program, and makes sure that it took in the secrets that it was given.

A program that asks for more input than there is goes on with what its buffers held before. That is
the same in every run, so a key that comes too late would seem to leak nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..bench.algorithms import MAX_BYTES
from ..errors import Error, print_note
from ..support.words import counted
from .program import Input, Verdict, bytes_read, check, secret_source

# A program that is still at work on the longest input is taken to read whatever it is given.
_SECONDS_FOR_LONGEST = 5


@dataclass(frozen=True)
class Secrets:
    runs: int
    # Of the input, or of a suite's session.
    size: int
    seed: int

    def inputs(self) -> list[Input]:
        sources = [secret_source(self.seed, run) for run in range(self.runs)]
        return [Input(name, draw(self.size)) for name, draw in sources]


@dataclass(frozen=True)
class _Shortage:
    """An input that ended before the program had read enough."""

    given: Input
    # None if no input is enough.
    wanted: int | None

    def __str__(self) -> str:
        return f"reached the end of its input, after {counted(len(self.given.data), 'byte')}"


def _find_shortage(
    program: Path, args: Sequence[str], inputs: Sequence[Input], verdict: Verdict
) -> _Shortage | None:
    """Whether a program that read all of an input would have read on; it is given more to see."""
    for secret, read in zip(inputs, verdict.read, strict=True):
        if read == secret.data:
            _, draw = secret_source(0, 0)
            longest = Input(secret.name, read + draw(MAX_BYTES + 1 - len(read)))
            wanted = bytes_read(program, args, longest, _SECONDS_FOR_LONGEST)
            if wanted is None or wanted > MAX_BYTES:
                return _Shortage(secret, None)
            return _Shortage(secret, wanted) if wanted > len(read) else None
    return None


def check_given(
    program: Path, args: Sequence[str], functions: Sequence[str], inputs: Sequence[Input]
) -> Verdict:
    """The secrets are the bytes in which `inputs` differ."""
    verdict = check(program, args, functions, inputs)
    if len(set(verdict.read)) == 1 and not verdict.leaks:
        raise Error(
            f"{program} read only the first {counted(len(verdict.read[0]), 'byte')} of each "
            "input, and those are the same in all"
        )
    if shortage := _find_shortage(program, args, inputs, verdict):
        print_note(f"{program} {shortage} of {shortage.given.name}")
    return verdict


def check_generated(
    program: Path, args: Sequence[str], functions: Sequence[str], secrets: Secrets
) -> Verdict:
    """A program that passes but wants more input is checked again with as much as it wants."""
    inputs = secrets.inputs()
    verdict = check(program, args, functions, inputs)
    shortage = _find_shortage(program, args, inputs, verdict)
    if shortage and shortage.wanted and not verdict.leaks:
        print_note(f"{program} {shortage}, so it is checked again with --bytes {shortage.wanted}")
        try:
            longer = replace(secrets, size=shortage.wanted).inputs()
            verdict = check(program, args, functions, longer)
        except Error as error:
            # The length of a large buffer, which is only an upper bound, can be past the limits.
            print_note(f"the verdict is for --bytes {secrets.size} alone: {error}")
    elif shortage:
        print_note(f"{program} {shortage}; whatever it tried to read after that was no secret")
    if verdict.same_data and not verdict.leaks:
        names = " or ".join(f"'{function}'" for function in functions)
        raise Error(f"no secret reached {names}: it read the same values in every run")
    return verdict
