"""Builds, checks and times the suites: everything behind ``crypto-ext bench``."""
