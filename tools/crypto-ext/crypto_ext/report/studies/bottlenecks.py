"""Bottlenecks (figure 5)"""

from ...profile.results import Profile
from ..grids import transposed
from ..lab import Lab
from ..machines import burke_profiles
from ..model import RATIO, Block, Chart, Table
from ..papers import published


def study(lab: Lab) -> list[Block]:
    return [
        "The dataflow core has no limit but dependences and latencies. Each row puts one limit of "
        "Burke's baseline machine back: loads that wait for earlier store addresses (alias), the "
        "branch predictor, the issue width, the caches and TLB (memory), the functional units "
        "(resources), or the window. A limit that leaves 1.00 costs nothing.",
        Table(
            "burke-bottlenecks",
            "Speed relative to the dataflow core",
            transposed({name: relative_speeds(p) for name, p in burke_profiles(lab).items()}),
            RATIO,
            paper=published("burke-bottlenecks"),
            chart=Chart("bars", "speed relative to dataflow"),
        ),
    ]


def relative_speeds(profile: Profile) -> dict[str, float]:
    unlimited = profile.dataflow_cycles or 0
    return {limit: unlimited / cycles for limit, cycles in profile.bottlenecks.items()}
