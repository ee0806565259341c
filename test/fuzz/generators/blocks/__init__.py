"""Loops over blocks, around rounds on words."""
