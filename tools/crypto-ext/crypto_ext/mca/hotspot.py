"""Chooses, without running anything, the function and the region of it that matter most."""

import functools
import re

from .regions import Program, Region

# The trips that an open loop is weighed at. They only choose a region, and are in no figure.
# 4 KiB is 256 blocks of AES, and a cipher has some 16 rounds.
_LONG_CALL = 256
_ROUNDS = 16
# Key schedules are often longer than the ciphers they serve, and only their names tell.
_SETUP = re.compile(r"set_?\d?key|key_?set|setup|init|expand|sched|test|final|^main$", re.I)
_DECRYPTION = re.compile(r"dec(rypt|ipher|ode|\b|_)", re.I)


def entry_points(program: Program, readable: dict[str, str]) -> list[str]:
    """The functions that other files can call, the likeliest bulk encryption first."""
    functions = program.assembly.functions
    called = {
        instruction.callee
        for function in functions.values()
        for block in function.blocks.values()
        for instruction in block.instructions
    }
    names = [name for name, f in functions.items() if f.exported or name not in called]

    def rank(name: str) -> tuple[bool, bool, int]:
        words = readable[name].partition("(")[0]
        work = weight(program.call(name))
        return bool(_SETUP.search(words)), bool(_DECRYPTION.search(words)), -work

    return sorted(names or functions, key=rank)


def steady_region(body: Region) -> Region:
    """The loop in which a long call spends its time, or `body` if none would outweigh the rest.

    A loop in which nothing advances by a constant does not walk the data. It hands out pieces of
    it, as a hash's update function does, and the choice goes on inside it.
    """
    region = body
    while region.open_loops and not region.scope.strides:
        work = {
            loop: entries * _trips(loop, _LONG_CALL) * weight(loop)
            for loop, entries in region.open_loops.items()
        }
        heaviest = max(work, key=work.__getitem__)
        if work[heaviest] < region.size:
            break
        region = heaviest
    return region


@functools.cache
def weight(region: Region) -> int:
    return region.size + sum(
        entries * (_trips(loop, _ROUNDS) * weight(loop) - loop.size)
        for loop, entries in region.open_loops.items()
    )


def _trips(loop: Region, assumed: int) -> int:
    return min(assumed, loop.scope.max_trip_count or assumed)
