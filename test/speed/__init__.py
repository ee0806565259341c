"""Holds the cycles of every kernel and library, and the figures that the manual quotes."""
