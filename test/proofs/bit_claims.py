"""Has Z3 check what the bit flow says, and what the passes built on it make of a function."""

import re

import z3

from . import ir
from .semantics import Value, counterexample, evaluate


def _gather(description, values):
    """The value that a line such as `0*24 %x[15:8] ^ 0x3` describes."""
    runs, _, constant = description.partition(" ^ ")
    parts, poison = [], frozenset()
    for each in runs.split():
        if each.startswith("0*"):
            parts.append(z3.BitVecVal(0, int(each[2:])))
            continue
        name, high, low = re.fullmatch(r"(.*)\[(\d+):(\d+)\]", each).groups()
        parts.append(z3.Extract(int(high), int(low), values[name].bits))
        poison |= values[name].poison
    bits = z3.Concat(*parts) if len(parts) > 1 else parts[0]
    return Value(bits ^ int(constant or "0", 16), poison)


def refute(function, claims):
    values = evaluate(function)
    sides = (claim.split(" = ") for claim in claims)
    return counterexample((values[name], _gather(gather, values)) for name, gather in sides)


def prove_claims(functions):
    """Returns the definitions about which a claim was made."""
    proved = []
    for function, claims in ir.claims(functions, "xcrypt-bit-flow"):
        inputs = refute(function, claims)
        assert inputs is None, "\n".join([f"wrong for {inputs}:", function.text(), *claims])
        proved += [function.lines[function.position(claim.split()[0])] for claim in claims]
    return proved


def prove_rewrites(functions, passes, core, xlen):
    """Returns the functions that were changed, as they then are."""
    cpu = f"-mcpu={core}" + "-rv32" * (xlen == 32)
    module = ir.opt(functions, passes, "-S", cpu, xlen=xlen).stdout
    changed = []
    for old, new in zip(functions, ir.parse(module), strict=True):
        # opt respells constants, so compare only names and opcodes.
        if [line.split()[:3] for line in old.lines] == [line.split()[:3] for line in new.lines]:
            continue
        inputs = counterexample([(evaluate(old)["ret"], evaluate(new, module)["ret"])])
        assert inputs is None, f"wrong for {inputs}:\n{old.text()}{new.text()}"
        changed.append(new)
    return changed
