"""AES against Zkne"""

from ..grids import blocks_in
from ..lab import Lab
from ..model import COUNT, CYCLES, Block, Chart, Table

_KERNEL = "aes128"
_CORES = ("cx-1w", "cx-4w")
_XLENS = (32, 64)
_PLAIN = "Plain C, no flag"
# By suite and --ext.
_ROUTES = {
    ("kernels", "full"): "full, automatic",
    ("hand", "full"): "full, manual",
    ("kernels", "zkn"): "Zkne, automatic",
    ("zkn", "zkn"): "Zkne, manual",
}


def study(lab: Lab) -> list[Block]:
    cycles: dict[str, dict[str, float]] = {name: {} for name in (_PLAIN, *_ROUTES.values())}
    instructions: dict[str, dict[str, float]] = {name: {} for name in cycles}
    rows = lab.bench(["kernels", "hand", "zkn"], [_KERNEL], _CORES, _XLENS)
    rows += lab.bench(["kernels"], [_KERNEL], _CORES, _XLENS, ["zkn"])
    for row in rows:
        blocks, column = blocks_in(_KERNEL, row.bytes), f"RV{row.xlen}, {row.mcpu}"
        cycles[_PLAIN][column] = row.baseline_cycles / blocks
        cycles[_ROUTES[row.suite, row.ext]][column] = row.cycles / blocks
        instructions[_PLAIN][column] = row.baseline_instructions / blocks
        instructions[_ROUTES[row.suite, row.ext]][column] = row.instructions / blocks
    return [
        "Zkne is RISC-V's standard extension for AES encryption. It serves that one cipher, and "
        "is the peer that general instructions have to approach. The automatic row is the same "
        "plain C, with -fcrypto-idioms in place of -mcrypto-ext.",
        Table(
            "zkne-cycles",
            "Cycles per AES-128 block",
            cycles,
            CYCLES,
            chart=Chart("bars", "cycles per block (lower is better)"),
            note="Each core has one unit for Zkne, which bounds it on the wide core.",
        ),
        Table("zkne-instructions", "Instructions per AES-128 block", instructions, COUNT),
    ]
