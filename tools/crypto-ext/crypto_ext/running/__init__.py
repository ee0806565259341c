"""Runs RISC-V programs: plainly, under a debugger, or traced and timed."""
