"""The eSTREAM ciphers on a Core 2"""

import random
from collections.abc import Sequence
from statistics import correlation

from ...bench.algorithms import standard_algorithms
from ...bench.session import SHORT_CALLS, secret_steps
from ...cores.cores import Core, load
from ...running.timing import Timing
from ...target import Target
from ..grids import label, speedups, transposed
from ..lab import Lab, Program
from ..model import (
    COUNT,
    FINE_PERCENT,
    RATIO,
    SPEEDUP,
    Block,
    Cause,
    Chart,
    Grid,
    Origin,
    Table,
    Unit,
)
from ..papers import published

_KERNELS = ("hc128", "rabbit", "salsa20", "sosemanuk")
_XLEN = 32
_STREAM_BYTES = 64 << 10
# The entries of the Core 2's scheduler, in the paper's section 3.
_SCHEDULER = 32
# What is left beside sp and ra is as many registers as 32-bit x86 has.
_FEW_REGISTERS = [f"-ffixed-x{number}" for number in (5, 7, 9, *range(16, 32))]
_LONG_HISTORY = 12
_PREDICTION = "Prediction rate"
_BRANCH_ROWS = ("Branches per instruction", _PREDICTION, "Mispredictions per instruction")
_SMALL_PERCENT = Unit("percent", "{:.3f}%")
_PREDICTED = f"Prediction rate with {_LONG_HISTORY} branches of history"
_CONTROL = "hu-controls"


def study(lab: Lab) -> list[Block]:
    core = load("core2")
    # The paper's counters count every line that comes in, and ours only the misses.
    unprefetched = core.derive({"l1d.prefetch": False})
    narrow = core.derive({"window": _SCHEDULER})
    patient = core.derive({"predictor.history": _LONG_HISTORY})
    timings = _stream(lab, [core, unprefetched, narrow, patient])
    (cramped,) = _stream(lab, [narrow], _FEW_REGISTERS).values()
    rates = transposed({c: _rates(t, timings[unprefetched][c]) for c, t in timings[core].items()})

    paper = published("hu-rates")
    predicted = {c: _rates(t, t)[_PREDICTION] for c, t in timings[patient].items()}
    learnt = [
        cipher
        for cipher, figure in paper[_PREDICTION].items()
        if figure.differs(rates[_PREDICTION][cipher]) and not figure.differs(predicted[cipher])
    ]
    small_window = {c: t.instructions / t.cycles for c, t in timings[narrow].items()}
    few_registers = {c: t.instructions / t.cycles for c, t in cramped.items()}
    micro_ops = {c: cpi.value * paper["ILP"][c].value for c, cpi in paper["CPI"].items()}
    as_x86 = {c: micro_ops[c] / ilp for c, ilp in few_registers.items()}
    per_byte = {c: t.instructions / _STREAM_BYTES for c, t in timings[core].items()}
    gains = lab.bench(["kernels"], _KERNELS, [core], [_XLEN])
    return [
        "The paper read the counters of a Core 2 that ran 32-bit x86 code over a long message. "
        "This is RV32 code without any new instruction, on the core file `core2`, which has that "
        f"processor's width and caches. It encrypts {_STREAM_BYTES >> 10} KiB that no cache has "
        "seen. As in the paper, a hit rate is 1 less the lines fetched per instruction, and ILP "
        "the operations issued per cycle.",
        Table(
            "hu-rates",
            "Cycles, caches and branches",
            rates,
            FINE_PERCENT,
            {"CPI": RATIO, "ILP": RATIO, _BRANCH_ROWS[2]: _SMALL_PERCENT},
            paper,
            _causes({"ILP": small_window}, {"CPI": as_x86, "ILP": few_registers}, learnt),
            Chart("bars", "cycles per instruction", rows=["CPI"]),
        ),
        Table(
            _CONTROL,
            "Control: closer to the Core 2 and to x86",
            {
                f"ILP with a window of {_SCHEDULER}": small_window,
                "ILP with eight registers too": few_registers,
                "Micro-ops in an x86 instruction (the paper's CPI times ILP)": micro_ops,
                "CPI of that run, for instructions of that size": as_x86,
                _PREDICTED: predicted,
            },
            RATIO,
            {_PREDICTED: FINE_PERCENT},
        ),
        Table(
            "hu-instructions",
            "Instruction counts",
            {
                "Instructions per byte": per_byte,
                "Rank, fewest first": {
                    c: sorted(per_byte.values()).index(n) + 1 for c, n in per_byte.items()
                },
                "Speedup with the flag": speedups(gains),
            },
            RATIO,
            {"Rank, fewest first": COUNT, "Speedup with the flag": SPEEDUP},
            published("hu-instructions"),
        ),
        _correlations(rates),
    ]


def _stream(
    lab: Lab, cores: Sequence[Core], cflags: Sequence[str] = ()
) -> dict[Core, dict[str, Timing]]:
    """Short calls warm the code and the tables, and then one long call is timed."""
    paths = lab.programs("kernels", _KERNELS, Target(_XLEN, "rotates", cores[0].base), cflags)
    programs = {}
    for kernel, path in paths.items():
        algorithm, data = standard_algorithms()[kernel], random.Random(0).randbytes
        steps = secret_steps(algorithm, _STREAM_BYTES, False, data)
        programs[label(kernel)] = Program(path, (), "bench_process", steps)
    return lab.time(programs, cores, SHORT_CALLS)


def _rates(timing: Timing, unprefetched: Timing) -> dict[str, float]:
    count, events = timing.instructions, timing.events
    branches, wrong = events["branches"], events["mispredictions"]
    of_branches = (100 * branches / count, 100 - 100 * wrong / branches, 100 * wrong / count)
    return {
        "CPI": timing.cycles / count,
        "ILP": count / timing.cycles,
        **{
            f"{cache.upper()} hit rate": 100 - 100 * unprefetched.events[f"{cache}_misses"] / count
            for cache in ("l1i", "l1d", "l2")
        },
        **dict(zip(_BRANCH_ROWS, of_branches, strict=True)),
    }


def _causes(small_window: Grid, as_x86: Grid, learnt: list[str]) -> list[Cause]:
    return [
        Cause(
            Origin.MODEL,
            "`core2` has the Core 2's reorder buffer, but not its smaller scheduler. With a window "
            "of the scheduler's size, ILP falls to the paper's.",
            control=_CONTROL,
            evidence=small_window,
        ),
        Cause(
            Origin.ISA,
            "x86 has few registers, and its instructions are more than one micro-op each. With "
            "that and the smaller window, ours comes to the paper's figure.",
            control=_CONTROL,
            evidence=as_x86,
        ),
        Cause(
            Origin.UNSETTLED,
            "The smaller window, few registers and larger instructions close only part of the gap. "
            "The Core 2's decoders and ports, and the paper's code and compiler, could not be "
            "tried.",
            rows=["CPI", "ILP"],
            control=_CONTROL,
        ),
        Cause(
            Origin.MODEL,
            "The paper does not describe the predictor, and the history that `core2` assumes is "
            "too short to see a round loop end. A longer one predicts it.",
            rows=_BRANCH_ROWS[1:],
            columns=learnt,
            control=_CONTROL,
        ),
        Cause(
            Origin.UNSETTLED,
            "Our four kernels branch only to close loops, so these figures follow from how far the "
            "loops are unrolled. The paper's "
            "code is not available to compare. Its SOSEMANUK mispredicts as if it branched on the "
            "state, where ours uses a mask.",
            rows=_BRANCH_ROWS,
        ),
    ]


def _correlations(rates: dict[str, dict[str, float]]) -> Table:
    paper = published("hu-correlations")
    cpi = list(rates["CPI"].values())
    theirs = [figure.value for figure in published("hu-rates")["CPI"].values()]
    ours, control = (
        {name: correlation(list(rates[name].values()), values) for name in paper["CPI"]}
        for values in (cpi, theirs)
    )
    return Table(
        "hu-correlations",
        "Correlation with CPI",
        {"CPI": ours, "Control: our rates against the paper's CPI": control},
        RATIO,
        paper=paper,
        causes=[
            Cause(
                Origin.MODEL,
                "Our cache rates rank the ciphers as the paper's do, as the second row shows. It "
                "is our CPI that differs: the four are close together, and the prefetcher hides "
                "nearly every miss.",
                columns=["L1D hit rate", "L2 hit rate"],
                evidence={"CPI": control},
            ),
            Cause(
                Origin.UNSETTLED,
                "With four points, one cipher decides the coefficient: the one that mispredicts "
                "most, which is not the same one here as in the paper.",
                columns=[_BRANCH_ROWS[2]],
                control="hu-rates",
            ),
        ],
        note="Four points are too few for a correlation to show a cause. With one operation to an "
        "instruction, our ILP is the inverse of our CPI.",
    )
