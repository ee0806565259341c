"""Checks against code and tests that others wrote; docs/testing.md describes them."""
