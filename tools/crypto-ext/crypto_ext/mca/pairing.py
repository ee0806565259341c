"""Matches the open loops of two builds, and tells whether a pass of each does the same work.

Loops with known trip counts need no match, since they are counted in full.
"""

from collections import defaultdict

from .assembly import Instruction, Scope
from .hotspot import weight
from .regions import Region

# Unrolling at least doubles a loop, less its branch. One that differs by less was not unrolled.
_LEAST_GROWTH = 1.5


def pair_loops(baseline: Region, extended: Region) -> dict[Region, Region]:
    """Given a call in each build, maps the call and its open loops to their counterparts."""
    pairs = {baseline: extended}
    candidates = _by_position(extended)
    for position, ours in _by_position(baseline).items():
        theirs = candidates[position]
        if len(ours) == len(theirs):
            pairs |= zip(ours, theirs, strict=True)
        elif theirs:
            # Only one build has unrolled it, and has a second loop for the remainder.
            pairs[max(ours, key=weight)] = max(theirs, key=weight)
    return pairs


def _by_position(body: Region) -> dict[tuple[str, int, int], list[Region]]:
    loops = defaultdict(list)
    for loop in body.all_open_loops:
        loops[loop.scope.file, loop.scope.line, loop.scope.column].append(loop)
    return loops


def assumed_trip_counts(pairs: dict[Region, Region]) -> dict[Scope, int]:
    """The baseline's open loops that the extended build has unrolled for one trip count."""
    counts = {}
    for ours, theirs in pairs.items():
        version = theirs.scope
        inner = [loop.scope for loop in ours.open_loops if loop.scope.line == version.inner_line]
        if [loop.strides[-1:] for loop in inner] == [[version.inner_stride]]:
            counts[inner[0]] = version.inner_trip_count
    return counts


def work_ratio(baseline: Region, extended: Region) -> float | None:
    """How many passes of the baseline one extended pass stands for, if that can be told."""
    if not baseline.depth:
        return 1
    ours, theirs = baseline.scope, extended.scope
    if not (ours.strides and theirs.strides):
        smaller, larger = sorted([ours.size, theirs.size])
        return 1 if larger <= _LEAST_GROWTH * smaller else None
    if ours.strides[0] * theirs.strides[-1] != ours.strides[-1] * theirs.strides[0]:
        return None
    return theirs.strides[-1] / ours.strides[-1]


def find_obstacle(baseline: Region, extended: Region, pairs: dict[Region, Region]) -> str | None:
    """Why no speedup can be given for the two."""
    contents = extended.contents()
    for part in (*baseline.contents(), *contents):
        if part.is_irreducible:
            return "the machine code has a cycle that is no loop with one entry"
        if any(isinstance(step, Instruction) and step.is_hidden_branch for step in part.steps):
            return "its inline assembly has branches that the compiler does not see"
    if len({tag for part in contents for tag in part.scope.tags}) > 1:
        return "several sets of tables take turns on chip, at a cost that only a run shows"
    if pairs.get(baseline) is not extended:
        return "the loop has no counterpart in the other build"
    if work_ratio(baseline, extended) is None:
        return "the two loops do different amounts of work in a trip"
    for ours in (baseline, *baseline.all_open_loops):
        inner = {pairs.get(loop): entries for loop, entries in ours.open_loops.items()}
        if inner != pairs[ours].open_loops or any(
            work_ratio(loop, pairs[loop]) != 1 for loop in ours.open_loops
        ):
            return "the two builds have different loops inside it, of unknown trip counts"
    return None
