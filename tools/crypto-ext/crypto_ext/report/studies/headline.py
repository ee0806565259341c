"""Speedups from unmodified C"""

from ...bench.algorithms import BURKE_CIPHERS
from ..grids import speedups, with_mean
from ..lab import Lab
from ..model import SPEEDUP, Block, Chart, Table

_CORES = {"cx-1w": "Single issue", "cx-4w": "Four-wide"}
_PROFILES = {"burke": "Burke's instructions", "full": "all instructions"}
_OTHERS = (
    *("serpent", "rc5", "hc128", "rabbit", "salsa20", "sosemanuk", "chacha20"),
    *("md5", "sha1", "sha256", "sha512"),
)


def study(lab: Lab) -> list[Block]:
    eight = lab.bench(["kernels"], BURKE_CIPHERS, list(_CORES), exts=list(_PROFILES))
    others = lab.bench(["kernels"], _OTHERS, list(_CORES))
    return [
        "What `clang -mcrypto-ext` gains on plain C, with no intrinsic, on a single-issue in-order "
        "core (`cx-1w`) and a four-wide out-of-order one (`cx-4w`). Burke's instructions "
        "(`-mcrypto-ext=burke`) are S-box loads, rotate with xor, bit gather and modular "
        "multiplication. The whole extension (`full`) adds parallel lookups in on-chip tables.",
        Table(
            "speedups",
            "The eight ciphers of Burke's paper",
            {
                f"{machine}, {profile}": with_mean(speedups(eight.where(mcpu=core, ext=ext)))
                for core, machine in _CORES.items()
                for ext, profile in _PROFILES.items()
            },
            SPEEDUP,
            chart=Chart("bars", "speedup from -mcrypto-ext", paired=True),
        ),
        Table(
            "other-kernels",
            "Other ciphers and hashes, with all instructions",
            {machine: speedups(others.where(mcpu=core)) for core, machine in _CORES.items()},
            SPEEDUP,
        ),
    ]
