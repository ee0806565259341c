"""Plumbing that knows nothing of ciphers or cores."""
