"""What the public-key studies measure: cycles with Zbkc, and counts of limb operations."""

from collections.abc import Sequence
from dataclasses import replace

from ..bench.session import Script, operation_script
from ..bench.suite import load_suite
from ..cores.cores import Core, load
from ..running.guest import run_guest
from ..size.sizing import PUBLIC_KEY_SUITE, public_key_comparisons
from ..target import Target
from .lab import Lab

# The operations of the paper's table 8.
LABELS = {
    "dh": "DH",
    "elgamal-encrypt": "ElGamal",
    "rsa-encrypt": "RSA",
    "rsa-sign": "RSA signature",
    "dsa-sign": "DSA",
    "ecdh": "ECDH",
    "ec-elgamal-encrypt": "EC-ElGamal",
    "ecdsa-sign": "ECDSA",
}
WIDTHS = {32: "32-bit", 64: "64-bit", 128: "128-bit, extrapolated"}


def superscalar(width: int, ports: int, multipliers: int) -> Core:
    """In order, and named in the paper's notation."""
    changes = {"issue_width": width, "units.memory": ports, "units.multiply": multipliers}
    return load("cx-2w" if width > 1 else "cx-1w").derive(changes, f"{width}/{ports}/{multipliers}")


def two_results(core: Core) -> Core:
    return core.derive({"multiply_pairs": True})


def cycles(
    lab: Lab, kernels: Sequence[str], cores: Sequence[Core], xlen: int = 32
) -> dict[Core, dict[str, int]]:
    """With the flag alone, since the paper assumes its dual-field multiplier throughout."""
    comparisons = public_key_comparisons(kernels, cores, [xlen])
    rows = lab.compare([replace(each, baseline=each.extended) for each in comparisons])
    return {core: {row.kernel: row.cycles for row in rows.where(mcpu=core.name)} for core in cores}


def one_operation(kernel: str) -> Script:
    """Runs what bench times, once and alone."""
    answers = load_suite(PUBLIC_KEY_SUITE).kernels[kernel].algorithm.answers
    return operation_script(answers[:1], timed=False)


def limb_operations(lab: Lab, kernels: Sequence[str], bits: int) -> dict[str, int]:
    """The kernels run with limbs that wide, which the compiler builds from 64-bit words."""
    flags = [f"-DLIMB_BITS={bits}", "-DCOUNT_LIMB_OPERATIONS"]
    flags += ["-Xclang", "-fexperimental-max-bitint-width=256"]
    programs = lab.programs(PUBLIC_KEY_SUITE, kernels, Target(64, "base", "cx-1w"), flags)

    def count(kernel: str) -> int:
        script = one_operation(kernel)
        done = run_guest(programs[kernel], script.steps, script.output_size)
        script.check(done.stdout)
        return int(done.stderr)

    return lab.each("Counting", count, kernels)


def cycles_by_width(lab: Lab, kernels: Sequence[str]) -> dict[int, dict[str, float]]:
    """On cx-1w. A 128-bit limb operation is taken to cost what a 64-bit one does."""
    core = load("cx-1w")
    rv32, rv64 = (cycles(lab, kernels, [core], xlen)[core] for xlen in (32, 64))
    narrow, wide = (limb_operations(lab, kernels, bits) for bits in (64, 128))
    return {32: {**rv32}, 64: {**rv64}, 128: {k: rv64[k] * wide[k] / narrow[k] for k in kernels}}
