"""Lays a profile out for a terminal."""

from collections.abc import Sequence

from ..support.columns import format_columns
from ..support.words import counted, printable
from .results import Cost, FunctionCost, LineCost, Profile, Rate

# Columns for a name, and for one that shares its place with another.
_WIDE, _NARROW = 64, 32
_BAR_WIDTH = 20
_LIMITS = {
    "alias": "loads wait for earlier stores' addresses",
    "branch": "branch mispredictions",
    "issue": "issue width",
    "memory": "caches and TLBs",
    "resources": "execution units and ports",
    "window": "window, or in-order issue",
    "all": "all of them: the core itself",
}


def format_profile(profile: Profile, top: int, blocks: int | None) -> str:
    """Lists end after `top` rows. `blocks` is how many the profiled code processed, if known."""
    sections = [
        _summary(profile, blocks),
        _functions(profile, top),
        _lines(profile, top),
        _mix(profile),
        _tables(profile, top, blocks),
        _bottlenecks(profile),
        _rates(profile),
        _values(profile),
    ]
    return "\n\n".join("\n  ".join(lines) for lines in sections if lines)


def _summary(p: Profile, blocks: int | None) -> list[str]:
    what = (
        f"{_name(p.function)}, {counted(p.calls, 'call')}," if p.function else "The whole program"
    )
    lines = [
        f"{what} on {_name(p.core)}",
        f"{counted(p.instructions, 'instruction')} in {counted(p.cycles, 'cycle')}: "
        f"CPI {p.cpi:.2f}, IPC {p.ipc:.2f}",
    ]
    if blocks:
        instructions, cycles = p.instructions / blocks, p.cycles / blocks
        lines.append(f"{instructions:,.1f} instructions and {cycles:,.1f} cycles a block")
    if p.ilp:
        lines.append(f"ILP {p.ilp:.2f}: the IPC if only dependences and latencies held it back")
    return lines


def _functions(p: Profile, top: int) -> list[str]:
    def label(function: FunctionCost) -> str:
        name, module = function.name or "(no symbol)", function.module
        return f"{_name(name)} in {_name(module)}" if module else _name(name, _WIDE)

    return _costs(p, "function", [(label(f), f) for f in p.functions], top)


def _lines(p: Profile, top: int) -> list[str]:
    if not p.lines:
        return ["No source lines: build with -g to see them"]
    rows = [(f"{_line(c.file, c.line)} in {_name(c.function)}", c) for c in p.lines]
    lines = _costs(p, "line", rows, top)
    if rest := p.cycles - sum(line.cycles for line in p.lines):
        lines.append(f"{rest / p.cycles:.1%} of the cycles are in code without lines")
    return lines


def _costs(
    p: Profile, what: str, costs: Sequence[tuple[str, FunctionCost | LineCost]], top: int
) -> list[str]:
    shown = [(label, Cost(c.instructions, c.cycles)) for label, c in costs[:top]]
    if rest := [Cost(c.instructions, c.cycles) for _, c in costs[top:]]:
        shown.append((f"({len(rest):,} more)", sum(rest, Cost())))
    rows = [["cycles", "share", "instructions", what]]
    rows += [
        [f"{c.cycles:,}", f"{c.cycles / p.cycles:.1%}", f"{c.instructions:,}", label]
        for label, c in shown
    ]
    return [f"Cycles by {what}", *format_columns(rows, ">>><")]


def _mix(p: Profile) -> list[str]:
    rows = [["class", "instructions", "share", "", "cycles"]]
    for operation, cost in sorted(p.mix.items(), key=lambda item: -item[1].instructions):
        if share := cost.instructions / p.instructions:
            figures = [f"{cost.instructions:,}", f"{share:.1%}", _bar(share)]
            rows.append([operation.replace("_", " "), *figures, f"{cost.cycles / p.cycles:.1%}"])
    return ["Operation mix", *format_columns(rows, "<>><>")]


def _tables(p: Profile, top: int, blocks: int | None) -> list[str]:
    if not p.tables:
        return ["No lookup tables"]
    unit, units = ("block", blocks) if blocks else ("call", p.calls)

    def counts(lookups: int, writes: int) -> list[str]:
        return [f"{lookups:,}", *([f"{lookups / units:,.1f}"] if units else []), f"{writes:,}"]

    per = [f"per {unit}"] if units else []
    rows = [["table", "read by", "entries", "bits", "used", "lookups", *per, "writes"]]
    for t in p.tables[:top]:
        shape = [f"{t.entries:,}", str(t.width), f"{t.touched:,}"]
        rows.append(
            [
                _name(t.name, keep_end=True),
                ", ".join(t.access),
                *shape,
                *counts(t.lookups, t.writes),
            ]
        )
    for label, some in ((f"({len(p.tables) - top:,} more)", p.tables[top:]), ("total", p.tables)):
        if some and len(p.tables) > 1:
            sums = sum(t.lookups for t in some), sum(t.writes for t in some)
            rows.append([label, "", "", "", "", *counts(*sums)])
    lines = [
        counted(len(p.tables), "lookup table"),
        *format_columns(rows, "<<>>>>>" + ">" * len(per)),
    ]
    if p.unlisted_lookups:
        lines.append(f"and {counted(p.unlisted_lookups, 'lookup')} in too many tables to list")
    return lines


def _bottlenecks(p: Profile) -> list[str]:
    if not p.dataflow_cycles:
        return []
    rows = [["limit", "cycles", "speed", "", ""]]
    limits = sorted(p.bottlenecks.items(), key=lambda item: (item[0] == "all", item[1]))
    for limit, cycles in [("none", p.dataflow_cycles), *limits]:
        speed = p.dataflow_cycles / cycles
        meaning = _LIMITS.get(limit, "only dependences and latencies")
        rows.append([limit, f"{cycles:,}", f"{speed:.0%}", _bar(speed), meaning])
    lines = ["Bottlenecks: the dataflow core with one limit at a time"]
    lines += format_columns(rows, "<>><<")
    if absent := [limit for limit in _LIMITS if limit not in p.bottlenecks]:
        lines.append(
            f"No limit on {_name(p.core)}: {', '.join(absent)}. '--mcpu burke' has them all"
        )
    return lines


def _rates(p: Profile) -> list[str]:
    rows = [[f"{name.upper()} hits", *_rate(rate)] for name, rate in p.caches.items()]
    rows.append(["branches predicted", *_rate(p.branches)])
    lines = ["Caches and branches", *format_columns(rows, "<><")]
    if p.assumed:
        parts = " or ".join(p.assumed)
        lines.append(
            f"{_name(p.core)} models no {parts}; Burke's stand in here, and cost no cycles"
        )
    return lines


def _values(p: Profile) -> list[str]:
    rows = [["all results", *_rate(p.values.results)], ["of mixed data", *_rate(p.values.mixed)]]
    if best := p.values.best:
        share, counts = _rate(best.rate)
        place = best.place
        where = _line(place.file, place.line) if place.file else _name(place.function)
        rows.append(["the best of those", share, f"{counts}: {best.instruction}  {where}"])
    return ["Results that repeat the instruction's last", *format_columns(rows, "<><")]


def _rate(rate: Rate) -> list[str]:
    """Rounds down, so that 100% means no miss."""
    share = f"{10_000 * rate.hits // rate.total / 100:.2f}%" if rate.total else "-"
    return [share, f"{rate.hits:,} of {rate.total:,}"]


def _bar(share: float) -> str:
    return "#" * round(min(share, 1) * _BAR_WIDTH)


def _line(file: str, line: int) -> str:
    return _name(f"{file}:{line}", keep_end=True)


def _name(text: str, width: int = _NARROW, keep_end: bool = False) -> str:
    """A name of the user's, as text that fits a column."""
    text = printable(text)
    if len(text) <= width:
        return text
    return f"...{text[3 - width :]}" if keep_end else f"{text[: width - 3]}..."
