"""Tells a lack of memory from a fault of the user's program."""

import re
import resource

# What LLVM, libstdc++, glib, QEMU, the dynamic loader and strerror say.
_SYMPTOMS = re.compile(
    r"out of memory|std::bad_alloc|failed to allocate|unable to reserve"
    r"|unable to find a guest_base|failed to map segment|cannot allocate memory",
    re.IGNORECASE,
)
_OPTIONS = {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA}


def ran_out(diagnostics: str) -> bool:
    """Whether a tool that failed with these words had no memory left."""
    return bool(_SYMPTOMS.search(diagnostics))


def memory_limits() -> dict[str, int]:
    """In bytes, by ulimit's option for each that is in force."""
    limits = {option: resource.getrlimit(which)[0] for option, which in _OPTIONS.items()}
    return {option: size for option, size in limits.items() if size != resource.RLIM_INFINITY}
