"""Sizing for handshakes (2004 figures 5 and 6)"""

from ...size import sizing
from ...size.quantities import CLOCK, TIME
from ..lab import Lab
from ..model import COUNT, Block, Chart, Table, Unit
from ..public_key import WIDTHS, cycles, cycles_by_width, superscalar, two_results

_HANDSHAKES = {"ECC": sizing.HANDSHAKES["ecdh"], "RSA": sizing.HANDSHAKES["rsa"]}
_SHAPES = ((1, 1, 1), (2, 1, 1), (4, 2, 2), (8, 2, 2))
_SERVER_CLOCK = 1e9
_DELAYS = (0.01, 0.03, 0.1, 0.3, 1.0)


def study(lab: Lab) -> list[Block]:
    return [
        "A handshake is its public-key operations, without client authentication. With RSA the "
        "client verifies a certificate and encrypts, and the server decrypts. With ECC the client "
        "verifies a certificate and makes a key pair, and both sides compute the shared secret. "
        "The paper draws these figures but states no value of them. `crypto-ext size` answers the "
        "same questions for any core.",
        _servers(lab),
        _delays(lab),
    ]


def _servers(lab: Lab) -> Table:
    cores = [superscalar(*shape) for shape in _SHAPES]
    kernels = [kernel for handshake in _HANDSHAKES.values() for kernel in handshake.server]
    times = cycles(lab, kernels, [*cores, *map(two_results, cores)])
    return Table(
        "2004-figure-5",
        f"Figure 5: handshakes a second on a 32-bit server at {CLOCK.show(_SERVER_CLOCK)}",
        {
            f"{name}{', two results' * paired}": {
                core.name: sizing.handshakes_a_second(
                    sum(times[two_results(core) if paired else core][k] for k in handshake.server),
                    _SERVER_CLOCK,
                )
                for core in cores
            }
            for name, handshake in _HANDSHAKES.items()
            for paired in (False, True)
        },
        COUNT,
        chart=Chart(
            "bars", "handshakes a second", x_label="issue width / memory ports / multipliers"
        ),
        note="The cores issue in order.",
    )


def _delays(lab: Lab) -> Table:
    steps = {name: each.server + each.client for name, each in _HANDSHAKES.items()}
    times = cycles_by_width(lab, list(dict.fromkeys(k for each in steps.values() for k in each)))
    return Table(
        "2004-figure-6",
        "Figure 6: the clock in MHz at which cx-1w does both sides of a handshake within a delay",
        {
            f"{name}, {width}": {
                TIME.show(delay): sizing.clock_for_latency(sum(times[bits][k] for k in each), delay)
                / 1e6
                for delay in _DELAYS
            }
            for name, each in steps.items()
            for bits, width in WIDTHS.items()
        },
        Unit("MHz", "{:,.2f}"),
        chart=Chart("lines", "MHz", x=_DELAYS, x_label="delay", log_y=True),
    )
