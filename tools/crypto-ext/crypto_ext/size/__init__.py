"""Sizes a processor for secure connections."""
