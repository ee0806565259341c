"""Reads and writes clock rates, times and data rates with their units."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import Error

_LARGE = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_LARGE |= {"kilo": 1e3, "mega": 1e6, "giga": 1e9, "tera": 1e12}
_BINARY = {"ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_SMALL = {"": 1, "m": 1e-3, "u": 1e-6, "μ": 1e-6, "n": 1e-9}
_SMALL |= {"milli": 1e-3, "micro": 1e-6, "nano": 1e-9}
_SECOND = "(?:s|secs?|seconds?)"


class _Ambiguous(Error):
    """Its text follows "is ambiguous:"."""


@dataclass(frozen=True)
class Dimension:
    name: str
    examples: str
    # The size of a unit in hertz, seconds or bits a second; None if it is no unit of this kind.
    size_of: Callable[[str], float | None]
    # The units to write, from small to large.
    units: Sequence[str]
    least: float
    most: float

    def show(self, value: float) -> str:
        """In the largest unit that leaves a whole part."""
        scaled = [(value / (self.size_of(unit) or 1), unit) for unit in self.units]
        number, unit = next((pair for pair in reversed(scaled) if pair[0] >= 0.9995), scaled[0])
        return f"{show_number(number)} {unit}"

    def read(self, option: str, words: Sequence[str]) -> list[float]:
        """The values in a list, in which the shell may have split a number from its unit."""
        text = unicodedata.normalize("NFKC", " ".join(words))
        items = re.split(r"(?<=[^\W\d])(?:\s*,\s*|\s+)(?=[\d.])", text.strip())
        return list(dict.fromkeys(self._read(option, item) for item in items))

    def _read(self, option: str, text: str) -> float:
        wanted = f"{option} takes a {self.name} such as {self.examples}"
        match = re.fullmatch(r"([-+]?[\d.,]*\d\.?(?:[eE][-+]?\d+)?)[\s-]*+(\D*)", text)
        if not match:
            raise Error(f"'{text}' is not a number and a unit; {wanted}")
        unit = match[2].replace(" ", "")
        try:
            size, number = self.size_of(unit), _number(match[1])
        except _Ambiguous as error:
            raise Error(f"{option}: '{text}' is ambiguous: {error}") from None
        except ValueError:
            raise Error(f"'{match[1]}' is not a number; {wanted}") from None
        if size is None:
            raise Error(f"'{text}' {_describe(unit)}; {wanted}")
        if not self.least <= number * size <= self.most:
            limits = f"{self.show(self.least)} to {self.show(self.most)}"
            raise Error(f"'{text}' is out of range; {option} takes {limits}")
        return number * size


def show_number(number: float) -> str:
    """With three significant digits, or all of a longer whole part."""
    return f"{number:,.0f}" if number >= 999.5 else f"{number:.3g}"


def _number(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise _Ambiguous(f"write {whole} or {decimal}")
    grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    return float(text.replace(",", "" if grouped else "."))


def _describe(unit: str) -> str:
    if not unit:
        return "has no unit"
    for dimension in (CLOCK, TIME, DATA_RATE):
        try:
            if dimension.size_of(unit):
                return f"is a {dimension.name}"
        except _Ambiguous:
            return f"is a {dimension.name}"
    if re.fullmatch(r"([kmgt]i?)?(b|bytes?)", unit.lower()):
        return "is an amount of data"
    return f"has the unknown unit '{unit}'"


def _hertz(unit: str) -> float | None:
    match = re.fullmatch(r"(.*)(?:hz|hertz)", unit.lower())
    return _LARGE.get(match[1]) if match else None


def _seconds(unit: str) -> float | None:
    if re.fullmatch(r"min(ute)?s?", unit.lower()):
        return 60
    match = re.fullmatch(f"(.*?){_SECOND}", unit.lower())
    return _SMALL.get(match[1]) if match else None


def _bits_a_second(unit: str) -> float | None:
    # Links are also named by their bits alone, as in 100 Mbit.
    per_second = f"(?:ps|(?:/|per){_SECOND}|(?<=bit))"
    match = re.fullmatch(f"(.*?)(b|bits?|bytes?){per_second}", unit, re.IGNORECASE)
    if not match or (scale := (_LARGE | _BINARY).get(match[1].lower())) is None:
        return None
    # Only its case tells b from B, so the rest must show that case was typed with care. But mbps
    # is bits to everyone, and kb/s is as SI has it.
    careless = unit.isupper() or (unit.islower() and "/" in unit and scale > 1000)
    if match[2].lower() == "b" and careless:
        prefix = match[1].capitalize()
        raise _Ambiguous(f"write {prefix}bit/s for bits or {prefix}B/s for bytes")
    return scale * (8 if match[2] == "B" or match[2].lower().startswith("byte") else 1)


CLOCK = Dimension("clock rate", "400MHz or 1 GHz", _hertz, ("Hz", "kHz", "MHz", "GHz"), 1e3, 1e11)
TIME = Dimension("time", "50ms or 1.5 s", _seconds, ("ns", "us", "ms", "s"), 1e-6, 3600)
DATA_RATE = Dimension(
    *("data rate", "100Mbps, 2.5 Gb/s or 10 MB/s", _bits_a_second),
    units=("bit/s", "kbit/s", "Mbit/s", "Gbit/s", "Tbit/s"),
    least=1,
    most=1e14,
)
