"""What straight-line integer IR means, for Z3. It follows LangRef and docs/isa.md."""

import operator
import re
from dataclasses import dataclass
from functools import partial, reduce

import z3

from .ir import result_width

_OPERAND = re.compile(r"(?:(?<![\w%.])i(\d+) |, )(%[\w.]+|-?\d+|true|false)")
_BINARY = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "shl": operator.lshift,
    "lshr": z3.LShR,
    "ashr": operator.rshift,
}


@dataclass(frozen=True)
class Value:
    bits: z3.BitVecRef
    # It is poison if any of these holds.
    poison: frozenset = frozenset()


def _resize(bits, width, extend=z3.ZeroExt):
    more = width - bits.size()
    return extend(more, bits) if more > 0 else z3.Extract(width - 1, 0, bits)


def _reverse(unit, x):
    return z3.Concat(*(z3.Extract(low + unit - 1, low, x) for low in range(0, x.size(), unit)))


def _funnel(is_left, high, low, amount):
    width = high.size()
    both, amount = z3.Concat(high, low), z3.ZeroExt(width, z3.URem(amount, width))
    return _resize(z3.LShR(both << amount, width) if is_left else z3.LShR(both, amount), width)


def _xbox(x, choices, position):
    xlen = x.size()
    unit, field = xlen // 8, xlen.bit_length() - 1
    picked = [
        z3.Extract(0, 0, z3.LShR(x, z3.LShR(choices, field * n) & xlen - 1)) for n in range(unit)
    ]
    return _resize(z3.Concat(*reversed(picked)), xlen) << unit * position.as_long()


def _rotate_xor(x, y, amount):
    return z3.RotateLeft(x, amount.as_long()) ^ y


def _xor_rotate(x, y, amount):
    return z3.RotateLeft(x ^ y, amount.as_long())


def _on_words(function, x, y, amount):
    return z3.SignExt(32, function(_resize(x, 32), _resize(y, 32), amount))


def _carryless(half, x, y):
    width = x.size()
    rows = (z3.If(z3.Extract(n, n, y) == 1, z3.ZeroExt(width, x) << n, 0) for n in range(width))
    return _resize(z3.LShR(reduce(operator.xor, rows), half * width), width)


_INTRINSICS = {
    "bswap": partial(_reverse, 8),
    "bitreverse": partial(_reverse, 1),
    "fshl": partial(_funnel, True),
    "fshr": partial(_funnel, False),
    "clmul": partial(_carryless, 0),
    "clmulh": partial(_carryless, 1),
    "xbox": _xbox,
    "rolx": _rotate_xor,
    "xrol": _xor_rotate,
    "rolxw": partial(_on_words, _rotate_xor),
    "xrolw": partial(_on_words, _xor_rotate),
}


def _binary(opcode, flags, x, y):
    """The result, and the conditions that make it poison."""
    apply, width = _BINARY[opcode], x.size()
    result, poison = apply(x, y), []
    if opcode in ("shl", "lshr", "ashr") and not (z3.is_bv_value(y) and y.as_long() < width):
        poison.append(z3.UGT(y, width - 1))
    if "disjoint" in flags:
        poison.append(x & y != 0)
    if "exact" in flags:
        poison.append(result << y != x)
    for flag, extend in (("nuw", z3.ZeroExt), ("nsw", z3.SignExt)):
        if flag in flags:
            poison.append(apply(extend(width, x), extend(width, y)) != extend(width, result))
    return result, poison


def _constant_load(line, module):
    name = re.search(r"@[\w.]+", line)[0]
    entries = re.search(rf"^{re.escape(name)} = .*\] (\[.*\]|zeroinitializer)", module, re.M)[1]
    index = re.search(r", i32 (\d+)\)", line)
    numbers = re.findall(r" (-?\d+)", entries)
    return int(numbers[int(index[1]) if index else 0]) if numbers else 0


def evaluate(function, module=""):
    """Every value of `function` by name, and its result as "ret"."""
    values = {name: Value(z3.BitVec(name, width)) for name, width in function.parameters.items()}
    for line in function.lines:
        name, _, definition = line.rpartition(" = ")
        opcode, *flags = definition.split()
        operands, width = [], 0
        for own_width, word in _OPERAND.findall(definition):
            width = int(own_width or width)
            number = {"true": "1", "false": "0"}.get(word, word)
            operands.append(values[word] if word[0] == "%" else Value(z3.BitVecVal(number, width)))
        if opcode == "ret":
            return values | {"ret": operands[0]}

        bits, poison = [operand.bits for operand in operands], []
        if opcode in _BINARY:
            result, poison = _binary(opcode, flags, *bits)
        elif opcode == "call":
            result = _INTRINSICS[re.search(r"@llvm\.(?:xcrypt\.|riscv\.)?(\w+)", line)[1]](*bits)
        elif opcode == "freeze":
            # Its operand's poison is kept, which can only make a proof harder.
            (result,) = bits
        elif opcode == "load":
            result = z3.BitVecVal(_constant_load(line, module), result_width(line))
        else:
            extend = {"trunc": None, "zext": z3.ZeroExt, "sext": z3.SignExt}[opcode]
            result = _resize(bits[0], result_width(line), extend)
        values[name] = Value(result, frozenset(poison).union(*(each.poison for each in operands)))
    raise ValueError(f"{function.name} does not return")


def counterexample(replacements):
    """Inputs for which the second of some pair of values cannot stand for the first, or None."""
    solver = z3.SolverFor("QF_BV")
    for old, new in replacements:
        wrong = z3.simplify(z3.Or(old.bits != new.bits, *(new.poison - old.poison)))
        if z3.is_false(wrong):
            continue
        verdict = solver.check(wrong, *map(z3.Not, old.poison))
        assert verdict != z3.unknown, solver.reason_unknown()
        if verdict == z3.sat:
            return solver.model()
    return None
