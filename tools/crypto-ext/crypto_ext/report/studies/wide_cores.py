"""Speedups on the wide cores (figure 10)"""

from ...bench.algorithms import BURKE_CIPHERS
from ..grids import ratios, speedups, with_mean
from ..lab import Lab
from ..model import RATIO, SPEEDUP, Block, Cause, Chart, Origin, Table
from ..papers import published

_BASELINE_CORE = "cx-4w-base"
_CORES = {"cx-4w": "4W", "cx-4w-plus": "4W+", "cx-8w-plus": "8W+", "cx-dataflow": "Dataflow"}
_ROUTES = {"kernels": "automatic", "hand": "manual"}
_LIBRARIES = ("openssl", "libtomcrypt")
_SLOWDOWN = "Cycles without rotates, relative to with"
_CONTROL = "burke-speedups-libraries"


def study(lab: Lab) -> list[Block]:
    def measure(suite: str, core: str, isa: str = "rotates") -> dict[str, float]:
        return speedups(
            lab.bench(
                *([suite], BURKE_CIPHERS, [core]),
                exts=["burke"],
                baselines=[isa],
                baseline_core=_BASELINE_CORE,
            )
        )

    gains = {
        f"{name}, {route}": with_mean(measure(suite, core))
        for suite, route in _ROUTES.items()
        for core, name in _CORES.items()
    }
    libraries = {name: measure(name, "cx-4w") for name in _LIBRARIES}
    over_base = {
        f"4W, {route}": with_mean(measure(suite, "cx-4w", "base"))
        for suite, route in _ROUTES.items()
    }
    on_4w = list(over_base)
    slowdown = ratios(over_base[on_4w[0]], gains[on_4w[0]])
    paper = published("burke-speedups")
    causes = [
        Cause(
            Origin.COMPILER,
            "The manual version reaches the paper's figure. Most of its gain comes from the layout "
            "of its data, which a compiler cannot change.",
            columns=["RC4"],
            control="selection-speedups",
            evidence={on_4w[0]: gains[on_4w[1]]},
        ),
        *(
            Cause(
                Origin.BASELINE,
                "The gain depends on how the C code is written: with the same compiler and cores, "
                f"the cipher in `{name}` comes to the paper's figure.",
                control=_CONTROL,
                evidence=dict.fromkeys(on_4w, values),
            )
            for name, values in libraries.items()
        ),
    ]
    return [
        "Burke's instructions on the paper's four machines, over plain code with rotates on its "
        "baseline machine (`cx-4w-base`). That machine has a slower multiplier, which is part of "
        "the gain. 4W+ adds S-box caches and rotate units, and 8W+ doubles everything.",
        Table(
            "burke-speedups",
            "Speedup over the baseline machine with rotates",
            gains,
            SPEEDUP,
            paper=dict.fromkeys(on_4w, paper["4W"]),
            causes=causes,
            chart=Chart("bars", "speedup", rows=[r for r in gains if r.endswith("automatic")]),
        ),
        Table(
            "burke-over-base",
            "Speedup over the baseline machine without rotates",
            over_base | {_SLOWDOWN: slowdown},
            SPEEDUP,
            {_SLOWDOWN: RATIO},
            dict.fromkeys(on_4w, published("burke-over-base")["4W"])
            | {_SLOWDOWN: paper["time without rotates"]},
        ),
        Table(_CONTROL, "Control: libraries' code on 4W, automatic", libraries, SPEEDUP),
    ]
