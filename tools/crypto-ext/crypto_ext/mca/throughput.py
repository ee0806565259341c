"""Runs the real llvm-mca on a region and reads its report."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

from ..errors import Error
from ..target import Target
from ..toolchain import BIN, built, call
from .regions import Region

# Enough that filling and draining the pipeline is lost in the total.
_SIMULATED_INSTRUCTIONS = 20_000
_FEWEST_ITERATIONS = 20
# A limit that explains this much of the time is the bottleneck.
_SATURATED = 0.9


@dataclass(frozen=True)
class Throughput:
    """All for one pass through the region."""

    cycles: float
    # The cycles that issue width and execution units would need with no dependencies.
    resource_bound: float
    bottleneck: str
    report: str


def analyse(region: Region, arch_directive: str, target: Target) -> Throughput:
    """A loop is simulated in steady state, a function's body once, from an empty pipeline."""
    if not region.instructions:
        raise Error(f"{region.function} has no instructions apart from calls")
    repeats = max(_FEWEST_ITERATIONS, _SIMULATED_INSTRUCTIONS // len(region.instructions))
    iterations = repeats if region.depth else 1
    report = call(
        [
            built(BIN / "llvm-mca"),
            f"-mtriple=riscv{target.xlen}",
            f"-mcpu={target.core}{'-rv32' if target.xlen == 32 else ''}",
            f"-iterations={iterations}",
            "-bottleneck-analysis",
        ],
        f"llvm-mca cannot analyse {region.function}",
        stdin="\n".join([arch_directive, *map(str, region.instructions), ""]),
    )
    cycles = _figure(report, "Total Cycles") / iterations
    loads = _unit_loads(report)
    issue = _figure(report, "Total uOps") / iterations / _figure(report, "Dispatch Width")
    bottleneck = _bottleneck(report, cycles, {"issue width": issue, **loads})
    return Throughput(cycles, _figure(report, "Block RThroughput"), bottleneck, report)


def _figure(report: str, name: str) -> float:
    match = re.search(rf"^{name}:\s+([\d.]+)", report, re.M)
    if not match:
        raise Error(f"llvm-mca's report has no '{name}'")
    return float(match[1])


def _unit_loads(report: str) -> dict[str, float]:
    """For each kind of execution unit, the cycles of a pass that one of them is busy."""
    names = re.findall(r"^\[[\d.]+\]\s+- (\w+)$", report, re.M)
    row = report.partition("Resource pressure per iteration:\n")[2].splitlines()[1]
    loads = defaultdict(list)
    for name, load in zip(names, row.split(), strict=True):
        loads[name].append(0 if load == "-" else float(load))
    return {name: mean(values) for name, values in loads.items()}


def _bottleneck(report: str, cycles: float, limits: dict[str, float]) -> str:
    busiest = max(limits, key=limits.__getitem__)
    if limits[busiest] >= _SATURATED * cycles:
        return f"{busiest} ({limits[busiest] / cycles:.0%} used)"
    # llvm-mca attributes stalls only on cores that run out of order.
    stalls = re.findall(r"^  - ([\w ]+?) +\[ ([\d.]+)% \]", report, re.M)
    if not stalls:
        return "instruction latency"
    cause: str = max(stalls, key=lambda stall: float(stall[1]))[0]
    return cause.lower() if cause.endswith("Dependencies") else f"contention for {cause}"
