"""Compiles a file with and without the flag, and analyses the same hot region of both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import Error
from ..source import compile_source, demangle
from ..target import Target
from .assembly import Assembly, parse_assembly
from .hotspot import Hotspots
from .regions import Region
from .throughput import Throughput, analyse


@dataclass(frozen=True)
class Side:
    region: Region
    throughput: Throughput


@dataclass(frozen=True)
class Comparison:
    function: str
    baseline: Side
    extended: Side
    # The file's other entry points, when the function was not given.
    alternatives: list[str]
    # Demangled names.
    readable: dict[str, str]

    @property
    def work_ratio(self) -> float | None:
        """How many passes of the baseline one extended pass stands for, if that can be told."""
        baseline, extended = self.baseline.region, self.extended.region
        if (baseline.depth, baseline.has_inner_loops) != (extended.depth, extended.has_inner_loops):
            return None
        if baseline.stride and extended.stride:
            return extended.stride / baseline.stride
        return 1

    @property
    def speedup(self) -> float | None:
        ratio = self.work_ratio
        return ratio and ratio * self.baseline.throughput.cycles / self.extended.throughput.cycles


def compare(source: Path, function: str | None, target: Target, flags: Sequence[str]) -> Comparison:
    plain = _assemble(source, replace(target, ext=None), flags)
    extended = _assemble(source, target, flags)
    readable = demangle(list(plain.functions | extended.functions))
    shared = [name for name in plain.functions if name in extended.functions]
    if not shared:
        raise Error(f"{source} compiles to no function; an unused static one is dropped")
    hotspots = Hotspots(plain)
    if function is None:
        entry_points = [name for name in hotspots.entry_points(readable) if name in shared]
        function, *alternatives = entry_points or shared
    else:
        function, alternatives = _find(function, {name: readable[name] for name in shared}), []

    before = hotspots.hottest(function)
    after = Hotspots(extended).counterpart(function, before)
    return Comparison(
        function,
        Side(before, analyse(before, plain.arch_directive, target)),
        Side(after, analyse(after, extended.arch_directive, target)),
        alternatives,
        readable | demangle([*before.callees, *after.callees]),
    )


def _assemble(source: Path, target: Target, flags: Sequence[str]) -> Assembly:
    output = ["-fno-lto", "-gline-tables-only", "-fverbose-asm", "-S", "-o", "-"]
    return parse_assembly(compile_source(source, [*target.flags(), *flags, *output]))


def _find(wanted: str, readable: dict[str, str]) -> str:
    """A C++ name may be mangled, or qualified, with or without its parameter list."""
    matches = [
        name for name, text in readable.items() if wanted in (name, text, text.partition("(")[0])
    ]
    if len({readable[name] for name in matches}) > 1:
        choices = "; ".join(readable[name] for name in matches)
        raise Error(f"'{wanted}' is overloaded; choose from {choices}")
    if not matches:
        raise Error(
            f"unknown function '{wanted}' (a static one may have been inlined); "
            f"choose from {', '.join(readable.values())}"
        )
    return matches[0]
