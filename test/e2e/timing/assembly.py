"""Pieces of the assembly functions that are timed."""

PASSES = 500


def repeat(body, count=PASSES):
    return f".rept {count}\n{body}\n.endr"
