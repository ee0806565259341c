"""Reads what print<xcrypt-rounds> says, has Z3 check it, and compares rounds with each other."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import permutations
from operator import xor

import z3

from . import ir
from .semantics import Value, counterexample, evaluate
from .sum_claims import xor_sum

_TERM = re.compile(r"(T\d+)\[(s[\d.]+)\]")


@dataclass(frozen=True)
class Equation:
    byte: str
    # Each is a table and the byte that is its index.
    terms: tuple[tuple[bytes, str], ...]
    # Whatever else is xored in.
    rest: tuple[str, ...] = ()


@dataclass(frozen=True)
class Round:
    source: str
    target: str
    equations: tuple[Equation, ...]


def parse(lines):
    """What each byte of a state is, and the rounds."""
    text = "".join(f"{line.strip()}\n" for line in lines)
    tables = {
        name: bytes.fromhex(entries) for name, entries in re.findall(r"^(T\d+) = (\w+)", text, re.M)
    }

    def equation(line):
        byte, description = line.split(" = ")
        terms = tuple((tables[name], index) for name, index in _TERM.findall(description))
        return Equation(byte, terms, tuple(description.split(" ^ ")[len(terms) :]))

    rounds = [
        Round(source, target, tuple(map(equation, body.splitlines())))
        for source, target, body in re.findall(r"Round from (\w+) to (\w+):\n((?:s.*\n)*)", text)
    ]
    return dict(re.findall(r"^(s[\d.]+) is (.*)", text, re.M)), rounds


class _Tables:
    """Writes each bit of a table of 256 entries as an xor of functions that Z3 knows nothing of.

    What holds for any such functions holds for the tables, and Z3 need not try each entry.
    """

    def __init__(self):
        self._functions = [lambda _: z3.BitVecVal(1, 1)]
        # By its top bit, a truth table and the set of functions whose xor it is.
        self._basis = {256: (2**256 - 1, {0})}

    def _bit(self, truth, index):
        parts = set()
        while truth.bit_length() in self._basis:
            known, own = self._basis[truth.bit_length()]
            truth, parts = truth ^ known, parts ^ own
        if truth:
            number = len(self._functions)
            self._functions.append(z3.Function(f"f{number}", z3.BitVecSort(8), z3.BitVecSort(1)))
            self._basis[truth.bit_length()] = truth, parts | {number}
            parts = {number}
        return reduce(xor, (self._functions[n](index) for n in parts), z3.BitVecVal(0, 1))

    def read(self, entries, width, index):
        assert len(entries) == 256
        index = z3.simplify(z3.Extract(7, 0, index))
        truths = (sum((e >> bit & 1) << n for n, e in enumerate(entries)) for bit in range(width))
        return z3.Concat(*reversed([self._bit(truth, index) for truth in truths]))


def _ways(function, values):
    """No substitution, and one for each edge into the function's block of phis."""
    ways = {}
    for line in function.lines:
        for incoming, block in re.findall(r"\[ (\S+), (\S+) \]", line):
            ways.setdefault(block, []).append((values[line.split()[0]].bits, values[incoming].bits))
    return [[], *ways.values()]


def is_true(function, meanings, round_):
    """Whether all the equations hold along one way, for all inputs.

    A printed equation does not say on which side of a phi a key is read, so no phi may be a key.
    """
    read = _Tables().read
    values = evaluate(function, read=read)

    def total(description):
        return xor_sum(description, 8, lambda name: values[name].bits)

    def byte(name):
        if found := re.fullmatch(r"byte (\d) of (\S+)", meanings[name]):
            return z3.Extract(8 * int(found[1]) + 7, 8 * int(found[1]), values[found[2]].bits)
        return total(meanings[name].removeprefix("the index "))

    def sides(equation, way):
        claimed = z3.BitVecVal(0, 8)
        for part in equation.rest:
            claimed ^= total(part)
        for table, index in equation.terms:
            claimed ^= read(table, 8, byte(index))
        return Value(z3.substitute(byte(equation.byte), *way)), Value(claimed)

    return any(
        counterexample((sides(each, way) for each in round_.equations), logic="QF_UFBV") is None
        for way in _ways(function, values)
    )


def prove_claims(functions):
    """Returns the rounds."""
    proved = []
    for function, lines in ir.claims(functions, "xcrypt-rounds"):
        meanings, rounds = parse(lines)
        for each in rounds:
            assert is_true(function, meanings, each), "\n".join(
                [f"wrong for {each.source} to {each.target}:", function.text(), *lines]
            )
        proved += rounds
    return proved


def is_reordering(rounds, model):
    """Whether some order of each state's bytes makes every round the model, keys apart.

    The model lists the terms of each byte, as tables with the positions of their indices.
    """

    def place(positions, byte, position):
        state = byte.partition(".")[0]
        # Both ways, so that no two bytes of a state share a position.
        return (
            positions.setdefault(byte, position) == position
            and positions.setdefault((state, position), byte) == byte
        )

    def solve(equations, positions):
        if not equations:
            return True
        own = max(
            equations,
            key=lambda e: sum(b in positions for b in (e.byte, *(index for _, index in e.terms))),
        )
        rest = [each for each in equations if each is not own]
        for position, terms in enumerate(model):
            for order in permutations(terms):
                more = dict(positions)
                if (
                    [table for table, _ in order] == [table for table, _ in own.terms]
                    and place(more, own.byte, position)
                    and all(place(more, a[1], b[1]) for a, b in zip(own.terms, order, strict=True))
                    and solve(rest, more)
                ):
                    return True
        return False

    equations = [equation for each in rounds for equation in each.equations]
    return len(equations) == len(rounds) * len(model) and solve(equations, {})
