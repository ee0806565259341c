"""Operation mix (figure 7)"""

from ...profile.results import BURKE_CLASSES, regroup
from ..grids import shares, transposed
from ..lab import Lab
from ..machines import burke_profiles
from ..model import PERCENT, Block, Chart, Table


def study(lab: Lab) -> list[Block]:
    mixes = {
        cipher: shares({k: cost.instructions for k, cost in regroup(p.mix, BURKE_CLASSES).items()})
        for cipher, p in burke_profiles(lab).items()
    }
    return [
        "Executed instructions, classed by what they are for: a substitution includes the "
        "arithmetic on its index and address, and a rotate the shifts that stand in for it. The "
        "paper's text has no figures here. It finds IDEA and RC6 dominated by computation, and "
        "AES, 3DES, Blowfish and Twofish by substitutions.",
        Table(
            "burke-mix",
            "Share of the instructions executed",
            transposed(mixes),
            PERCENT,
            chart=Chart("stacked", "% of instructions"),
            note="Permutes include the byte swaps of a big-endian cipher.",
        ),
    ]
