"""Finds addresses and branches that depend on secrets."""
