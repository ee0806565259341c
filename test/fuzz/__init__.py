"""The differential fuzzer; docs/testing.md describes it."""
