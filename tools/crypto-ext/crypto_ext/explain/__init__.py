"""Collects the reasons that the compiler gives, for a file or a project."""
