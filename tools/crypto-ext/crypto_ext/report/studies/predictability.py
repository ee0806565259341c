"""Value prediction (section 4.3)"""

from ...bench.algorithms import BURKE_CIPHERS
from ...cores.cores import load
from ...profile.results import Profile, Rate
from ...target import Target
from ..grids import label
from ..lab import Lab
from ..machines import burke_profiles
from ..model import TENTHS_PERCENT, Block, Cause, Origin, Table, Value
from ..papers import published

_BEST = "The most predictable of those"
_CONTROL = "The most predictable, with rotates and mulmod"
_CONTROL_TARGET = Target(64, "rotates", "cx-1w", "mulmod")


def study(lab: Lab) -> list[Block]:
    profiles = burke_profiles(lab)
    programs = lab.programs("kernels", BURKE_CIPHERS, _CONTROL_TARGET)
    fused = {label(k): p for k, p in lab.profiles(programs, load(_CONTROL_TARGET.core)).items()}
    control, control_instructions = _best(fused)
    best, instructions = _best(profiles)
    return [
        "How often an instruction's result equals its previous one, which is what a last-value "
        "predictor of unlimited size would get right. We take the paper to mean the cipher's own "
        "data: results that depend on a lookup, or on an xor, product or rotate of data, and not "
        "counters, addresses or reloaded keys.",
        Table(
            "burke-predictability",
            "Results predicted",
            {
                "All results": {c: _percent(p.values.results) for c, p in profiles.items()},
                "The cipher's data": {c: _percent(p.values.mixed) for c, p in profiles.items()},
                _BEST: best,
                "Its instruction": instructions,
                _CONTROL: control,
                "That instruction": control_instructions,
            },
            TENTHS_PERCENT,
            paper=dict.fromkeys([_BEST, _CONTROL], published("burke-predictability")["best"]),
            causes=[
                Cause(
                    Origin.ISA,
                    "The result has only a bit or two: the short half of a rotate that is made of "
                    "shifts, or the borrow in a modular multiplication. It repeats by chance, and "
                    "is gone once the operation is one instruction (the last two rows).",
                    evidence={_BEST: control},
                )
            ],
            note="A DES S-box has 16 different outputs, so a lookup in one repeats by chance "
            "about as often as the paper's best case.",
        ),
    ]


def _best(profiles: dict[str, Profile]) -> tuple[dict[str, Value], dict[str, Value]]:
    """Each cipher's highest rate, and the mnemonic that has it."""
    found = {cipher: p.values.best for cipher, p in profiles.items() if p.values.best}
    return (
        {cipher: _percent(best.rate) for cipher, best in found.items()},
        {cipher: best.instruction.split()[0] for cipher, best in found.items()},
    )


def _percent(rate: Rate) -> float:
    return 100 * (rate.rate or 0)
