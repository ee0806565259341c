"""Finds addresses, branches and divisions that depend on secrets."""
