"""Puts numbers and users' names into text."""

import re
import unicodedata

_UNUSUAL = re.compile(r"(?!\r\n)[^\t\n -~]")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str, substitute: str = "?") -> str:
    """Without what a terminal would act on, or XML refuse, or UTF-8 could not encode."""
    return "".join(
        character
        if character.isprintable() or unicodedata.category(character) == "Zs"
        else substitute
        for character in text
    )


def printable_lines(text: str) -> str:
    """Like `printable`, but keeps tabs and line ends."""
    return _UNUSUAL.sub(lambda match: printable(match[0]), text)
