"""Turns measured rows into costs, and those into answers about clocks, latencies and links."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..bench.measure import Row
from . import sizing
from .quantities import CLOCK, DATA_RATE, TIME, Dimension, show_number


@dataclass(frozen=True)
class Question:
    dimension: Dimension
    default: str
    # The value's field in the JSON output.
    field: str
    help: str


QUESTIONS = {
    "clock": Question(CLOCK, "1GHz", "clock_hz", "the handshakes a second, and the link rate, at"),
    "latency": Question(TIME, "100ms", "latency_seconds", "the clock for a handshake in"),
    "link": Question(DATA_RATE, "100Mbps", "link_bits_per_second", "the clock for"),
}


@dataclass(frozen=True)
class Line:
    """A figure for both builds."""

    # Its name in the JSON output, with what it is for.
    fields: Mapping[str, object]
    text: str
    show: Callable[[float], str]
    baseline: float
    extended: float

    def answer(
        self,
        name: str,
        text: str,
        show: Callable[[float], str],
        formula: Callable[[float, float], float],
        option: str,
        given: float,
    ) -> "Line":
        """What follows from this cost and the value of an option."""
        question = QUESTIONS[option]
        fields = {"name": name, question.field: given}
        values = formula(self.baseline, given), formula(self.extended, given)
        return Line(fields, f"{text} {question.dimension.show(given)}", show, *values)

    def as_record(self) -> dict[str, object]:
        return {**self.fields, "baseline": self.baseline, "extended": self.extended}


def find_costs(handshake: sizing.Handshake, rows: Sequence[Row]) -> dict[str, Line]:
    """Under "server", "client" and "record", as far as they were measured."""
    costs = {}
    if operations := [row for row in rows if row.direction == "operation"]:
        baseline = handshake.cycles({row.kernel: row.baseline_cycles for row in operations})
        extended = handshake.cycles({row.kernel: row.cycles for row in operations})
        for side, steps in handshake.sides.items():
            fields = {"name": f"{side}_handshake_cycles", "kernels": steps}
            text = f"cycles a handshake, {side} ({' + '.join(steps)})"
            costs[side] = Line(fields, text, show_number, baseline[side], extended[side])
    if passes := [row for row in rows if row.direction != "operation"]:
        kernels, suites = [row.kernel for row in passes], [row.suite for row in passes]
        names = " + ".join(f"{row.suite} {row.kernel}" for row in passes)
        costs["record"] = Line(
            {"name": "record_cycles_per_byte", "kernels": kernels, "suites": suites},
            f"cycles a byte ({names}, {passes[0].bytes}-byte records)",
            show_number,
            sum(row.baseline_cycles / row.bytes for row in passes),
            sum(row.cycles / row.bytes for row in passes),
        )
    return costs


def find_answers(costs: Mapping[str, Line], asked: Mapping[str, list[float]]) -> Iterator[Line]:
    for clock in asked["clock"]:
        for side in ("server", "client"):
            name, text = f"{side}_handshakes_per_second", f"{side} handshakes a second at"
            yield costs[side].answer(
                name, text, show_number, sizing.handshakes_a_second, "clock", clock
            )
        name, text = "link_bits_per_second", "link rate at"
        yield costs["record"].answer(name, text, DATA_RATE.show, sizing.link_rate, "clock", clock)
    for latency in asked["latency"]:
        for side in ("server", "client"):
            name, text = f"{side}_clock_hz", f"{side} clock for a handshake in"
            yield costs[side].answer(
                name, text, CLOCK.show, sizing.clock_for_latency, "latency", latency
            )
    for link in asked["link"]:
        name, text = "link_clock_hz", "clock for a link of"
        yield costs["record"].answer(name, text, CLOCK.show, sizing.clock_for_link, "link", link)
