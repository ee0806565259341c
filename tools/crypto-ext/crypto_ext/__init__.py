"""The ``crypto-ext`` command: runs, times and benchmarks RISC-V programs."""
