"""Lookup tables (table 4 of both papers)"""

import math

from ...profile.results import Profile
from ..grids import blocks_in, label
from ..lab import SESSION_BYTES, Lab
from ..machines import FISKIRAN_KERNELS, fiskiran_profiles
from ..model import COUNT, Block, Cause, Origin, Table
from ..papers import published

_KERNELS = (*FISKIRAN_KERNELS, "des", "3des")
_LOOKUPS = "Lookups per block"


def study(lab: Lab) -> list[Block]:
    profiles = fiskiran_profiles(lab, _KERNELS)
    shapes = {label(k): _shape(profiles[label(k)], blocks_in(k, SESSION_BYTES)) for k in _KERNELS}
    causes = [
        Cause(
            Origin.BASELINE,
            "Our AES has a fifth table, of bytes, for its last round. The lookups are as many.",
            rows=["AES-128", "AES-192", "AES-256"],
            columns=["Tables"],
        ),
        Cause(
            Origin.METHOD,
            "MARS has one array of 512 words, which it indexes both whole and by halves. The "
            "profiler counts one table, and the papers two.",
            rows=["MARS"],
            columns=["Tables", "Entries"],
        ),
        Cause(
            Origin.BASELINE,
            "The two papers describe different code here, and ours agrees with the later one.",
            rows=["MARS", "Twofish"],
            columns=[_LOOKUPS, "Entry bits"],
            control="2005-table-4",
        ),
    ]
    tables: list[Block] = []
    for year in ("2005", "2004"):
        paper = published(f"{year}-table-4")
        values = {row: {name: shapes[row][name] for name in paper[row]} for row in paper}
        name, title = f"{year}-table-4", f"Table 4 of {year}"
        tables.append(Table(name, title, values, COUNT, paper=paper, causes=causes))
    return [
        "The tables that the profiler finds in the running ciphers. The size is that of the most "
        "used table. RC4's block is a byte, and it writes two entries besides.",
        *tables,
    ]


def _shape(profile: Profile, blocks: int) -> dict[str, float]:
    busiest = profile.tables[0]
    return {
        "Tables": len(profile.tables),
        "Entries": busiest.entries,
        "Index bits": math.log2(busiest.entries),
        "Entry bits": busiest.width,
        _LOOKUPS: sum(table.lookups for table in profile.tables) / blocks,
    }
