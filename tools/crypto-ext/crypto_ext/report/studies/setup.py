"""Setup cost (figure 6)"""

import random

from ...bench.algorithms import standard_algorithms
from ...bench.session import secret_steps
from ...cores.cores import load
from ..grids import label, ratios
from ..lab import SESSION_BYTES, Lab, Program
from ..machines import burke_programs
from ..model import COUNT, TENTHS_PERCENT, Block, Cause, Chart, Origin, Table
from ..papers import published

_EQUIVALENT = "As many bytes of encryption"
_LENGTHS = {
    f"{size >> 10} KiB" if size >> 10 else f"{size} B": size
    for size in (16 << shift for shift in range(0, 15, 2))
}


def study(lab: Lab) -> list[Block]:
    setup, per_byte = _costs(lab, "kernels")
    equivalent = ratios(setup, per_byte)
    library = ratios(*_costs(lab, "libtomcrypt"))
    control = "burke-setup-cycles"
    blowfish = Cause(
        Origin.METHOD,
        "Blowfish's key schedule encrypts 521 blocks of 8 bytes, about 4 KiB, and libtomcrypt's "
        "costs that much too. The paper equates it with twice as many bytes.",
        columns=["Blowfish", "64 KiB"],
        rows=["Blowfish", _EQUIVALENT],
        control=control,
    )
    return [
        "Key setup on Burke's baseline machine, as a share of a whole session: setup, and then "
        "encryption at the steady rate of a 4 KiB session.",
        Table(
            "burke-setup",
            "Key setup's share of the cycles, by session length",
            _shares(equivalent),
            TENTHS_PERCENT,
            paper=published("burke-setup"),
            causes=[
                blowfish,
                Cause(
                    Origin.BASELINE,
                    "Our key schedule follows the specification and was not written for speed. "
                    "libtomcrypt's is within the paper's bound.",
                    control=control,
                    evidence=_shares(library),
                ),
            ],
            chart=Chart(
                "lines", "% of the session", x_label="session length", x=[*_LENGTHS.values()]
            ),
        ),
        Table(
            control,
            "The cost of one key setup",
            {
                "Cycles": setup,
                _EQUIVALENT: equivalent,
                "The same, for libtomcrypt's code": library,
            },
            COUNT,
            paper={_EQUIVALENT: published("burke-setup-bytes")["bytes"]},
            causes=[blowfish],
            note="Our kernels set up both directions at once. For IDEA that includes the "
            "inverses that only decryption needs.",
        ),
    ]


def _costs(lab: Lab, suite: str) -> tuple[dict[str, float], dict[str, float]]:
    """The cycles of a key setup, and of encrypting a byte."""
    core, paths = load("burke"), burke_programs(lab, suite)
    setups = {
        # The first of two setups warms the caches.
        kernel: Program(path, (), "bench_setup", _setup(kernel, 1) + _setup(kernel, 2))
        for kernel, path in paths.items()
    }
    sessions = lab.samples(paths, [core])[core]
    return (
        {label(k): timing.cycles for k, timing in lab.time(setups, [core], 1)[core].items()},
        {label(k): sample.cycles / SESSION_BYTES for k, sample in sessions.items()},
    )


def _setup(kernel: str, seed: int) -> bytes:
    return secret_steps(standard_algorithms()[kernel], 0, False, random.Random(seed).randbytes)


def _shares(equivalent: dict[str, float]) -> dict[str, dict[str, float]]:
    return {
        cipher: {name: 100 * cost / (cost + size) for name, size in _LENGTHS.items()}
        for cipher, cost in equivalent.items()
    }
