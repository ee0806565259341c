"""Public key and word size (2004 table 9)"""

from ..grids import ratios, transposed
from ..lab import Lab
from ..model import COUNT, SPEEDUP, Block, Cause, Chart, Origin, Table, Unit
from ..papers import published
from ..public_key import LABELS, WIDTHS, cycles, cycles_by_width, limb_operations, superscalar

_KERNELS = ("rsa-encrypt", "rsa-sign", "ecdh")
_ERROR = Unit("percent", "{:+.1f}%")


def study(lab: Lab) -> list[Block]:
    times = cycles_by_width(lab, _KERNELS)
    counts = {bits: limb_operations(lab, _KERNELS, bits) for bits in WIDTHS}
    speedups = _by_label({WIDTHS[bits]: ratios(times[32], times[bits]) for bits in WIDTHS})
    predicted, measured = ratios(counts[32], counts[64]), ratios(times[32], times[64])
    errors = {kernel: 100 * (ratio - 1) for kernel, ratio in ratios(predicted, measured).items()}
    return [
        "The same source runs with 32-bit limbs on RV32 and 64-bit limbs on RV64. RISC-V has no "
        "128-bit multiply, so that column is an extrapolation: the kernels run with 128-bit limbs, "
        "their limb operations are counted, and each is taken to cost what a 64-bit one does.",
        Table(
            "2004-table-9",
            "Table 9: speedup from wider words on cx-1w",
            speedups,
            SPEEDUP,
            paper=published("2004-table-9"),
            chart=Chart("bars", "speedup over 32-bit words"),
            causes=[
                Cause(
                    Origin.UNSETTLED,
                    "Our gain is that in limb operations, and the paper's is more than fewer limbs "
                    "can give. A product of n limbs takes n² multiplies, so RSA can gain at most 4 "
                    "and 16 times, and B-163, with 6, 3 and 2 limbs, 4 and 9 times. The paper's "
                    "32-bit code must do more for each limb than its wider code. It gives no "
                    "code, algorithm, exponent or cycle count that would show what.",
                    control="limb-operations",
                )
            ],
        ),
        Table(
            "limb-operations",
            "Limb operations in one public-key operation",
            _by_label({f"{bits}-bit": {**counts[bits]} for bits in WIDTHS}),
            COUNT,
            note="One is a multiply-add, an add or subtract with carry, a carry-less multiply, or "
            "one limb of a field addition or reduction.",
        ),
        Table(
            "limb-extrapolation",
            "The extrapolation, checked from 32 to 64 bits",
            _by_label({"From the counts": predicted, "Measured": measured, "Error": errors}),
            SPEEDUP,
            units={"Error": _ERROR},
            note="The counts miss what else the width changes, such as which loops are unrolled.",
        ),
        _superscalar(lab),
    ]


def _by_label(columns: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    return {LABELS[kernel]: row for kernel, row in transposed(columns).items()}


def _superscalar(lab: Lab) -> Table:
    single, wide = superscalar(1, 1, 1), superscalar(8, 2, 2)
    reordering = wide.derive({"window": 128}, f"{wide.name}, out of order")
    times = cycles(lab, ["rsa-encrypt", "ecdh"], [single, wide, reordering])
    speedups = _by_label({c.name: ratios(times[single], times[c]) for c in (wide, reordering)})
    return Table(
        "2004-superscalar",
        "For comparison: speedup from eight-way issue at 32 bits, with two memory ports and two "
        "multipliers",
        speedups,
        SPEEDUP,
        paper=published("2004-superscalar"),
        causes=[
            Cause(
                Origin.MODEL,
                "This core issues in order. The paper speaks of an issue window, and a core with "
                "one reaches its figure.",
                evidence={k: {wide.name: row[reordering.name]} for k, row in speedups.items()},
            )
        ],
    )
