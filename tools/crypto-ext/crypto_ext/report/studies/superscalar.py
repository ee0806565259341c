"""Issue width and memory ports (2005 table 6)"""

from dataclasses import replace

from ...cores.cores import load
from ...target import Target
from ..grids import blocks_in, label
from ..lab import SESSION_BYTES, Lab
from ..machines import FISKIRAN_KERNELS, FISKIRAN_TARGET
from ..model import CYCLES, SPEEDUP, Block, Cause, Chart, Origin, Table
from ..papers import published

_SHAPES = ((2, 1), (2, 2), (4, 1), (4, 2), (8, 1), (8, 2))
_WIDE_TARGET = replace(FISKIRAN_TARGET, core="cx-2w")
_WINDOW = 32


def study(lab: Lab) -> list[Block]:
    single = _single_issue(lab)
    gains = _speedups(lab, single, _WIDE_TARGET)
    unscheduled = _speedups(lab, single, FISKIRAN_TARGET)
    reordered = _speedups(lab, single, FISKIRAN_TARGET, window=_WINDOW)
    return [
        "The ciphers without any new instruction on a 32-bit in-order core, with the code "
        "scheduled for two-wide issue. A column is the issue width and the number of memory "
        "ports. Cycles are for one block, or one byte of RC4, at single issue.",
        Table(
            "2005-table-6",
            "Speedup over single issue",
            {cipher: {"Cycles": cycles, **gains[cipher]} for cipher, cycles in single.items()},
            SPEEDUP,
            {"Cycles": CYCLES},
            published("2005-table-6"),
            [
                Cause(
                    Origin.COMPILER,
                    "An in-order core gains only what the order of the instructions offers it. "
                    "Scheduled for single issue, the same C comes to the paper's figure or less.",
                    control="superscalar-unscheduled",
                    evidence=unscheduled,
                ),
                Cause(
                    Origin.COMPILER,
                    "The parallelism is there, but our schedule does not expose it to an in-order "
                    "core this wide. A core that reorders reaches the paper's figure or more.",
                    control="superscalar-reordered",
                    evidence=reordered,
                ),
                Cause(
                    Origin.BASELINE,
                    "The paper's Twofish is slow code. It does the same lookups as ours, but "
                    "spends more cycles on each, and far more on the rest of a round.",
                    rows=["Twofish"],
                    columns=["Cycles"],
                    control="lookup-cycles",
                ),
            ],
            Chart(
                "lines",
                "speedup over single issue",
                rows=[cipher for cipher in single if cipher not in ("AES-192", "AES-256")],
                columns=[f"{width}/{ports}" for width, ports in _SHAPES],
                x_label="issue width / memory ports",
            ),
        ),
        Table(
            "superscalar-unscheduled",
            "Control: code scheduled for single issue",
            unscheduled,
            SPEEDUP,
        ),
        Table(
            "superscalar-reordered",
            f"Control: that code out of order, with a window of {_WINDOW}",
            reordered,
            SPEEDUP,
        ),
    ]


def _single_issue(lab: Lab) -> dict[str, float]:
    """Cycles per block."""
    programs = lab.programs("kernels", FISKIRAN_KERNELS, FISKIRAN_TARGET)
    (samples,) = lab.samples(programs, [load(FISKIRAN_TARGET.core)]).values()
    return {label(k): sample.cycles / blocks_in(k, SESSION_BYTES) for k, sample in samples.items()}


def _speedups(
    lab: Lab, single: dict[str, float], target: Target, **changes: int
) -> dict[str, dict[str, float]]:
    cores = [
        load(_WIDE_TARGET.core).derive(
            {"issue_width": width, "units.memory": ports, **changes}, f"{width}/{ports}"
        )
        for width, ports in _SHAPES
    ]
    samples = lab.samples(lab.programs("kernels", FISKIRAN_KERNELS, target), cores)
    return {
        label(k): {
            core.name: single[label(k)] * blocks_in(k, SESSION_BYTES) / samples[core][k].cycles
            for core in cores
        }
        for k in FISKIRAN_KERNELS
    }
