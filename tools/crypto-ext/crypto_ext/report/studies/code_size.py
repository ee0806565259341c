"""Code size"""

from ...bench.algorithms import BURKE_CIPHERS
from ...running.symbols import function_sizes
from ...target import Target
from ..grids import label, ratios, with_mean
from ..lab import Lab
from ..model import RATIO, Block, Chart, Table, Unit

_CORES = ("cx-1w", "cx-4w")
_PROFILES = ("burke", "full")


def study(lab: Lab) -> list[Block]:
    sizes, growth = {}, {}
    for core in _CORES:
        plain = sizes[f"{core}, no flag"] = _code_bytes(lab, Target(64, "rotates", core))
        for ext in _PROFILES:
            name = f"{core}, {ext}"
            sizes[name] = _code_bytes(lab, Target(64, "rotates", core, ext))
            growth[name] = with_mean(ratios(sizes[name], plain))
    return [
        "The bytes of machine code in each cipher's linked functions: key setup, encryption and "
        "decryption, without their tables. An S-box load replaces several instructions. A loop "
        "that runs on chip also keeps a version for when the tables are not there, and the code "
        "that fills them.",
        Table(
            "code-growth",
            "Code size with the flag, relative to without",
            growth,
            RATIO,
            chart=Chart("bars", "relative size (lower is better)", paired=True),
        ),
        Table("code-bytes", "Bytes of code", sizes, Unit("bytes", "{:,.0f}")),
    ]


def _code_bytes(lab: Lab, target: Target) -> dict[str, float]:
    programs = lab.programs("kernels", BURKE_CIPHERS, target)
    sizes = {kernel: function_sizes(program) for kernel, program in programs.items()}
    # The harness and the C library are what every program has.
    shared = set.intersection(*(set(functions) for functions in sizes.values()))
    return {
        label(kernel): sum(size for name, size in functions.items() if name not in shared)
        for kernel, functions in sizes.items()
    }
