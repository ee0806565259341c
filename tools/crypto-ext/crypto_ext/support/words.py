"""Puts numbers and users' names into text."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str, substitute: str = "?") -> str:
    """Without what a terminal would act on, or XML refuse."""
    return "".join(character if character.isprintable() else substitute for character in text)
