"""Expands a selection of suites, kernels and settings into the comparisons to measure."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import Error
from ..target import Target
from .algorithms import Algorithm, Kind
from .suite import Suite


@dataclass(frozen=True)
class Selection:
    suites: Sequence[Suite]
    # None takes whatever each suite has.
    kernels: Sequence[str] | None
    cores: Sequence[str]
    xlens: Sequence[int]
    baselines: Sequence[str]
    exts: Sequence[str]
    sizes: Sequence[int]
    baseline_core: str | None = None
    decrypt: bool = False


@dataclass(frozen=True)
class Build:
    """One program; it is timed on the core that it is tuned for."""

    suite: Suite
    kernel: str
    target: Target

    @property
    def ext(self) -> str:
        return self.target.ext or ",".join(self.target.extensions)

    @property
    def name(self) -> str:
        target = self.target
        parts = [self.suite.name, self.kernel, f"rv{target.xlen}", target.core, target.baseline]
        return ".".join([*parts, self.ext or "baseline"])


@dataclass(frozen=True)
class Comparison:
    baseline: Build
    extended: Build
    size: int
    decrypt: bool

    @property
    def algorithm(self) -> Algorithm:
        return self.extended.suite.kernels[self.extended.kernel].algorithm


@dataclass(frozen=True)
class Plan:
    comparisons: list[Comparison]
    # What was asked for but does not exist.
    omissions: list[str]


def make_plan(selection: Selection) -> Plan:
    comparisons, omissions = [], []
    for xlen, baseline, ext, size, core, suite in itertools.product(
        selection.xlens,
        selection.baselines,
        selection.exts,
        selection.sizes,
        selection.cores,
        selection.suites,
    ):
        reference = suite.baseline or suite
        if reason := suite.unsupported.get(xlen) or reference.unsupported.get(xlen):
            omissions.append(f"{suite.name} cannot be built for RV{xlen}: {reason}")
            continue
        wanted = selection.kernels or list(suite.kernels)
        if missing := [name for name in wanted if name not in suite.kernels]:
            omissions.append(f"{suite.name} has no {', '.join(missing)}")
        plain = Target(xlen, baseline, selection.baseline_core or core)
        extended = Target(xlen, baseline, core, None if suite.extensions else ext, suite.extensions)
        for name in wanted:
            if name in missing:
                continue
            algorithm = suite.kernels[name].algorithm
            if selection.decrypt and algorithm.kind is Kind.HASH:
                omissions.append("hash functions have no decryption")
                continue
            builds = Build(reference, name, plain), Build(suite, name, extended)
            comparisons.append(Comparison(*builds, algorithm.whole_blocks(size), selection.decrypt))
    omissions = list(dict.fromkeys(omissions))
    if not comparisons:
        raise Error(f"nothing to measure: {'; '.join(omissions)}")
    return Plan(list(dict.fromkeys(comparisons)), omissions)
