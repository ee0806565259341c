"""Finds the line of each key and array item in valid TOML, since tomllib keeps no positions."""

import re
import tomllib
from collections import Counter

_STRING = "|".join(
    [
        r'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5}',
        r"'''.*?'{3,5}",
        r'"[^"\\]*(?:\\.[^"\\]*)*"',
        r"'[^']*'",
    ]
)
_QUOTES = "\"'"
_NAME = re.compile(rf"[\w-]+|{_STRING}", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\n]+", re.DOTALL)
_BLANK = re.compile(r"\s*(?:#[^\n]*\s*)*")


def key_lines(text: str) -> dict[str, int]:
    """By names such as ``.algorithms.xtea.answers[2].key``."""
    scanner = _Scanner(text)
    scanner.document()
    return scanner.lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[str, int] = {}
        self._text = text
        self._at = 0
        self._line = 1
        # The length so far of each array of tables.
        self._lengths: Counter[str] = Counter()

    def document(self) -> None:
        table = ""
        while self._match(_BLANK) or self._at < len(self._text):
            if self._take("[["):
                array = self._key("")
                table = f"{array}[{self._lengths[array]}]"
                self._lengths[array] += 1
                self.lines[table] = self._line
                self._take("]]")
            elif self._take("["):
                table = self._key("")
                self._take("]")
            elif self._at < len(self._text):
                self._pair(table)

    def _pair(self, table: str) -> None:
        name = self._key(table)
        self._take("=")
        self._value(name)

    def _key(self, name: str) -> str:
        while True:
            self._match(_BLANK)
            part = self._match(_NAME)
            name += f".{tomllib.loads(f'x = {part}')['x'] if part[0] in _QUOTES else part}"
            self.lines.setdefault(name, self._line)
            if not self._take("."):
                return name
            if length := self._lengths[name]:
                name += f"[{length - 1}]"

    def _value(self, name: str) -> None:
        self._match(_BLANK)
        self.lines.setdefault(name, self._line)
        if self._take("["):
            index = 0
            while not self._take("]"):
                self._value(f"{name}[{index}]")
                self._take(",")
                index += 1
        elif self._take("{"):
            while not self._take("}"):
                self._pair(name)
                self._take(",")
        else:
            self._match(_SCALAR)

    def _take(self, mark: str) -> bool:
        self._match(_BLANK)
        found = self._text.startswith(mark, self._at)
        self._at += len(mark) * found
        return found

    def _match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        assert match
        self._at = match.end()
        self._line += match[0].count("\n")
        return match[0]
