"""Makes a misaligned access trap, as it may on a real core. QEMU carries it out."""

import re
import signal

STRICT = "-mscalar-strict-align"
# How a program ends at such an access, and what that means.
TRAPPED = f"exited with {-signal.SIGTRAP}"
MISALIGNED = "made a misaligned access under strict alignment"

_SCALAR_BYTES = {"h": 2, "w": 4, "d": 8}
_ACCESS = re.compile(
    r"^\t(?:[ls](?P<letter>[hwd])u?|v[ls]\d?r?e(?P<bits>16|32|64)\.v)"
    r"\t\w+, (?P<offset>-?\d*)\((?!sp)(?P<base>\w+)\)",
    re.MULTILINE,
)


def _checked(access: re.Match[str]) -> str:
    size = _SCALAR_BYTES[access["letter"]] if access["letter"] else int(access["bits"]) // 8
    # The compiler never allocates gp, and LLD does not relax addresses to it.
    return (
        f"\taddi gp, {access['base']}, {access['offset'] or 0}; andi gp, gp, {size - 1}; "
        f"beqz gp, 9f; ebreak; 9:\n{access[0]}"
    )


def with_traps(assembly: str) -> str:
    """Tests the address of each load and store of more than a byte."""
    return _ACCESS.sub(_checked, assembly)
