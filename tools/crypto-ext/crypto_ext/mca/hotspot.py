"""Guesses, without running anything, where a file spends its time in each of its two builds."""

import re
from dataclasses import dataclass

from .assembly import Assembly
from .regions import Region, count_cx, regions_of

_ASSUMED_TRIP_COUNT = 8
# Key schedules are often longer than the ciphers they serve, and only their names tell.
_SETUP = re.compile(r"set_?\d?key|key_?set|setup|init|expand|sched|test|final", re.I)
_DECRYPTION = re.compile(r"dec(rypt|ipher|ode|\b|_)", re.I)
# Versions of one loop share at least this fraction of the best match's source positions.
_SIMILAR = 0.5


@dataclass(frozen=True)
class _Reached:
    region: Region
    # The loops around it, with those around the calls that lead to it.
    depth: int

    @property
    def weight(self) -> int:
        runs: int = _ASSUMED_TRIP_COUNT**self.depth
        return len(self.region.instructions) * runs


class Hotspots:
    def __init__(self, assembly: Assembly) -> None:
        self._functions = assembly.functions
        self._regions = {name: regions_of(f) for name, f in assembly.functions.items()}

    def entry_points(self, readable: dict[str, str]) -> list[str]:
        """The functions that other files can call, the likeliest bulk encryption first."""
        called = {c for regions in self._regions.values() for r in regions for c in r.callees}
        names = [name for name, f in self._functions.items() if f.exported or name not in called]

        def rank(name: str) -> tuple[bool, bool, int]:
            words = readable[name].partition("(")[0]
            weight = max(reached.weight for reached in self._reach(name))
            return bool(_SETUP.search(words)), bool(_DECRYPTION.search(words)), -weight

        return sorted(names or self._functions, key=rank)

    def hottest(self, function: str) -> Region:
        """It may be in a function of the same file that `function` calls."""
        return max(self._reach(function), key=lambda reached: reached.weight).region

    def counterpart(self, function: str, other: Region) -> Region:
        """This build's fastest version of the source code that `other` was compiled from."""
        wanted = other.positions
        similarity = {
            r.region: len(r.region.positions & wanted) / (len(r.region.positions | wanted) or 1)
            for r in self._reach(function)
        }
        best = max(similarity.values())
        if best == 0:
            return self.hottest(function)
        return max(
            (region for region, score in similarity.items() if score >= _SIMILAR * best),
            key=lambda region: (
                region.depth == other.depth,
                count_cx(region.instructions, "cx.ptlu") > 0,
                count_cx(region.instructions) > 0,
                # Length tells an unrolled loop from its remainder, which is just as similar.
                similarity[region] ** 2 * len(region.instructions),
            ),
        )

    def _reach(self, function: str) -> list[_Reached]:
        reached = []
        depths = {function: 0}
        queue = [function]
        for name in queue:
            for region in sorted(self._regions[name], key=lambda region: -region.depth):
                depth = depths[name] + region.depth
                reached.append(_Reached(region, depth))
                for callee in region.callees:
                    if callee in self._regions and callee not in depths:
                        depths[callee] = depth
                        queue.append(callee)
        return reached
