"""The phrases of performance.md that hold a figure, as they should read."""

import math
from typing import Any

from crypto_ext.bench.algorithms import BURKE_CIPHERS
from crypto_ext.report.grids import blocks_in

from .grid import CONSTANT_TIME, VECTOR_LIBRARIES, WIDEN_TABLES
from .record import Cycles, Record, Row
from .tables import papers_speedups

_SESSION = 4096
# Eight rounds and the output transformation, with three multiplications in series in a round.
_IDEA_CRITICAL_PATH = 125


def quotes(record: Record) -> list[str]:
    def of(kernel: str, core: str = "cx-1w", suite: str = "kernels", **setting: Any) -> Cycles:
        return record[Row(suite, kernel, core, **setting)]

    def a_block(kernel: str, cycles: int) -> float:
        return cycles / blocks_in(kernel, _SESSION)

    shortfall = max(
        1
        - of(kernel, "cx-4w", "hand", ext="burke").cycles / of(kernel, "cx-4w", ext="burke").cycles
        for kernel in BURKE_CIPHERS
        if kernel not in ("3des", "rc4")
    )
    widened = of("3des", "cx-4w", ext="burke", cflags=WIDEN_TABLES)
    slow_idea = of("idea", "cx-4w", ext="burke", baseline_mcpu="cx-4w-base")
    idea = a_block("idea", slow_idea.baseline_cycles)
    aes_baseline, aes = (a_block("aes128", count) for count in of("aes128", xlen=32, ext="pax"))
    rc4, manual_rc4 = (of("rc4", suite=s, ext="pax").cycles / _SESSION for s in ("kernels", "hand"))
    zkne32, zkne64 = (
        of("aes128", xlen=xlen).cycles / of("aes128", suite="zkn", xlen=xlen, ext="zkn").cycles
        for xlen in (32, 64)
    )
    wolfssl, openssl, bearssl, libtomcrypt = (
        of("aes128", "cx-1w-128", library, xlen=128).speedup for library in VECTOR_LIBRARIES
    )
    mars = a_block("mars", of("mars").baseline_cycles) / papers_speedups(128)["MARS"]
    like_cryptopp = [of(kernel, "cx-4w").speedup for kernel in ("mars", "hc128", "sosemanuk")]
    blowfish, twofish = (
        of(kernel, bytes=16, cflags=CONSTANT_TIME).cycles / of(kernel, bytes=16).baseline_cycles
        for kernel in ("blowfish", "twofish")
    )
    return [
        f"the compiler is within {math.ceil(100 * shortfall)}% of",
        f"`{WIDEN_TABLES}` it reaches {widened.speedup:.2f}",
        f"The baseline takes {idea:.0f}, so {idea / _IDEA_CRITICAL_PATH:.2f} is the limit",
        f"A block takes {aes:.0f} cycles, where the papers' ratio needs "
        f"{aes_baseline / papers_speedups(32)['AES-128']:.0f}",
        f"A byte takes {rc4:.1f} cycles against the manual version's {manual_rc4:.1f}",
        f"takes {zkne32:.2f} times the cycles of Zkne on RV32, and {zkne64:.2f} times on RV64",
        f"{wolfssl:.2f} in wolfSSL, {openssl:.2f} in OpenSSL, {bearssl:.2f} in BearSSL and "
        f"{libtomcrypt:.2f} in libtomcrypt",
        f"of the {mars:.0f} cycles that the paper's ratio allows",
        f"of the {manual_rc4:.1f} cycles a byte",
        f"the same three gain {min(like_cryptopp):.2f} to {max(like_cryptopp):.2f} on",
        f"Blowfish takes {blowfish:.1f} and Twofish {twofish:.1f} times the baseline's cycles",
    ]
