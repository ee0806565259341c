"""Shorthands for the parameters of tests."""

import pytest

both_widths = pytest.mark.parametrize("xlen", [32, 64])


def full(*values, **options):
    """A case that runs only with --full."""
    return pytest.param(*values, marks=pytest.mark.full, **options)
