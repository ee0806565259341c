"""Finds a hot loop and has llvm-mca analyse it: everything behind ``crypto-ext mca``."""
