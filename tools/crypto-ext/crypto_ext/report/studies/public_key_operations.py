"""Public-key operations and the carry-less multiplier (2004 table 8)"""

from ...cores.cores import load
from ...size.sizing import PUBLIC_KEY_SUITE
from ...target import Target
from ..grids import transposed
from ..lab import Lab, Program
from ..model import CYCLES, SPEEDUP, TENTHS_PERCENT, Block, Cause, Chart, Origin, Table
from ..papers import published
from ..public_key import LABELS, cycles, one_operation

_CORE = "cx-1w"
_INTEGER, _BINARY, _OTHER = "Integer multiplication", "Binary multiplication", "Other"
_FIELD = ("field_multiply", "field_square")
_MONTGOMERY = "montgomery_multiply"


def study(lab: Lab) -> list[Block]:
    core = load(_CORE)
    totals = cycles(lab, list(LABELS), [core])[core]
    return [
        "The kernels are plain C: 1024-bit integers on Montgomery multiplication, and the curve "
        "B-163. The paper's dual-field multiplier is Zbkc's `clmul` and `clmulh`, which the "
        "compiler selects from a shift-and-xor loop. They are benchmarks, not for production use.",
        Table(
            "public-key-cycles",
            f"Cycles for one operation on RV32 and {_CORE}",
            {"cycles": {LABELS[kernel]: totals[kernel] for kernel in LABELS}},
            CYCLES,
            note="RSA is encryption with the exponent 65537, and signs by the Chinese remainder "
            "theorem. DH, ElGamal and DSA have 160-bit exponents. The paper states none of this.",
        ),
        _shares(lab, totals),
        _clmul(lab),
    ]


def _functions(kernel: str) -> tuple[str, ...]:
    """Those that multiply. Only the signature on the curve also computes with integers."""
    if not kernel.startswith("ec"):
        return (_MONTGOMERY,)
    return (*_FIELD, _MONTGOMERY) if kernel.startswith("ecdsa") else _FIELD


def _shares(lab: Lab, totals: dict[str, int]) -> Table:
    paths = lab.programs(PUBLIC_KEY_SUITE, list(LABELS), Target(32, "rotates", _CORE, "full"))
    programs = {
        f"{kernel} {function}": Program(path, (), function, one_operation(kernel).steps)
        for kernel, path in paths.items()
        for function in _functions(kernel)
    }
    (timings,) = lab.time(programs, [load(_CORE)]).values()
    shares: dict[str, dict[str, float]] = {}
    for kernel, label in LABELS.items():
        share = dict.fromkeys([_INTEGER, _BINARY], 0.0)
        for function in _functions(kernel):
            percent = 100 * timings[f"{kernel} {function}"].cycles / totals[kernel]
            share[_BINARY if function in _FIELD else _INTEGER] += percent
        shares[label] = share | {_OTHER: 100 - sum(share.values())}
    return Table(
        "2004-table-8",
        "Table 8: share of the cycles",
        transposed(shares),
        TENTHS_PERCENT,
        paper=published("2004-table-8"),
        chart=Chart("stacked", "percent of the cycles"),
        causes=[
            Cause(
                Origin.BASELINE,
                "The signature's inverse modulo the group's order is a power here, and so integer "
                "multiplication. The two kinds together have the paper's share.",
                evidence={_BINARY: {name: 100 - share[_OTHER] for name, share in shares.items()}},
            ),
            Cause(
                Origin.UNSETTLED,
                "What multiplication leaves over is a few percent, so a point or two is a large "
                "part of it. The paper does not say what it holds.",
                rows=[_OTHER],
            ),
        ],
        note="Multiplication is all that the field's multiply and square execute, reduction too.",
    )


def _clmul(lab: Lab) -> Table:
    rows = lab.bench([PUBLIC_KEY_SUITE], ["ecdh"], [_CORE], [32, 64])
    return Table(
        "clmul-speedup",
        f"ECDH's speedup from Zbkc on {_CORE}",
        {"Over the comb method": {f"RV{row.xlen}": row.speedup for row in rows}},
        SPEEDUP,
        note="The comb method is what software uses on a core without the instruction.",
    )
