"""Has Z3 check what print<xcrypt-sums> says of each value."""

import re
from collections import Counter

import z3

from . import ir
from .semantics import Value, counterexample, evaluate, look_up

_SOURCE = re.compile(r"(%[\w.]+)\[(.*?)\]")


def xor_sum(description, width, bits_of):
    """The value that text such as `%x[0:1 7:1b] ^ 0x63` describes."""
    # Bit by bit, in which form Z3 cancels what occurs twice.
    constant = int(description.partition("0x")[2] or "0", 16)
    bits = [z3.BitVecVal(constant >> n & 1, 1) for n in range(width)]
    assert constant >> width == 0, description
    for name, wires in _SOURCE.findall(description):
        for wire in wires.split():
            bit, feeds = (
                int(part, base) for part, base in zip(wire.split(":"), (10, 16), strict=True)
            )
            assert 0 < feeds < 2**width, description
            atom = z3.Extract(bit, bit, bits_of(name))
            bits = [each ^ atom if feeds >> n & 1 else each for n, each in enumerate(bits)]
    return z3.Concat(*reversed(bits)) if width > 1 else bits[0]


def _described(description, width, bits_of):
    entries, is_term, index = description.rpartition("} at ")
    if not is_term:
        return xor_sum(description, width, bits_of)
    table = [int(entry, 16) for entry in entries[1:].split()]
    return look_up(table, width, xor_sum(index, max(len(table).bit_length() - 1, 1), bits_of))


def kind_of(function, claim):
    name, description = claim.split(" = ")
    opcode = function.lines[function.position(name)].split()[2]
    if description.startswith("{"):
        return f"{opcode} is a term"
    if not description.startswith(f"{name}["):
        return f"{opcode} is seen through"
    is_narrow = description.count(":") < function.width(name)
    return f"{opcode} is its own source{', with known bits' * is_narrow}"


def refute(function, claims):
    """Inputs for which a claim is false, or None.

    Claims about phis are proved by induction: all are assumed, and must then hold of each incoming
    value. LLVM's known bits may follow a longer induction, so with phis they are assumed too.
    """
    values = evaluate(function)
    has_phis = any(" = phi " in line for line in function.lines)

    def bits_of(name):
        """A claim must not depend on what a source holds while that is poison."""
        value = values[name]
        anything = z3.BitVec(f"{name} as poison", value.bits.size())
        return z3.If(z3.Or(*value.poison), anything, value.bits) if value.poison else value.bits

    def claimed(name, description, own):
        def source(other):
            if other == name:
                return own.bits
            assert other in function.parameters or function.position(other) < function.position(
                name
            )
            # If it is poison, so is the value.
            return values[other].bits if values[other].poison <= own.poison else bits_of(other)

        return Value(_described(description, own.bits.size(), source))

    pairs, assumptions = [], []
    for claim in claims:
        name, description = claim.split(" = ")
        own, kind = values[name], kind_of(function, claim)
        if not has_phis or "own source" not in kind or kind.startswith("select"):
            pairs.append((own, claimed(name, description, own)))
            continue
        assumptions.append(z3.Or(own.bits == claimed(name, description, own).bits, *own.poison))
        for incoming in re.findall(r"\[ (\S+),", function.lines[function.position(name)]):
            value = values.get(incoming) or Value(z3.BitVecVal(incoming, own.bits.size()))
            pairs.append((value, claimed(name, description, value)))
    return counterexample(pairs, assumptions)


def prove_claims(functions):
    """Returns how many claims of each kind there were."""
    proved = Counter()
    for function, claims in ir.claims(functions, "xcrypt-sums"):
        inputs = refute(function, claims)
        assert inputs is None, "\n".join([f"wrong for {inputs}:", function.text(), *claims])
        proved.update(kind_of(function, claim) for claim in claims)
    return proved
