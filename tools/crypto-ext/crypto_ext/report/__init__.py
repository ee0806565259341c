"""Measures the papers' studies, and writes them as one page with its data."""
