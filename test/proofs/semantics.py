"""What integer IR means, for Z3. It follows LangRef and docs/isa.md.

Branches are ignored, and a phi may hold anything. What would be undefined behaviour is poison.
"""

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
    "udiv": z3.UDiv,
    "urem": z3.URem,
    "sdiv": operator.truediv,
    "srem": z3.SRem,
}
PREDICATES = {
    **{"eq": operator.eq, "ne": operator.ne},
    **{"ult": z3.ULT, "ule": z3.ULE, "ugt": z3.UGT, "uge": z3.UGE},
    **{"slt": operator.lt, "sle": operator.le, "sgt": operator.gt, "sge": operator.ge},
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


def _crossbar(unit, x, choices):
    """A shift by the width or more gives zero, as a choice that is out of range must."""
    width = x.size()
    lanes = (
        _resize(z3.Extract(low + unit - 1, low, choices), width) for low in range(0, width, unit)
    )
    return z3.Concat(*reversed([_resize(z3.LShR(x, lane * unit), unit) for lane in lanes]))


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


def _extreme(predicate, x, y):
    return z3.If(PREDICATES[predicate](x, y), x, y)


def look_up(entries, width, index):
    """The entry at the low bits of `index`. Those that are missing are zero."""
    level = [z3.BitVecVal(entry, width) for entry in entries]
    for bit in range((len(entries) - 1).bit_length()):
        is_set = z3.Extract(bit, bit, index) == 1
        level += [z3.BitVecVal(0, width)] * (len(level) % 2)
        level = [z3.If(is_set, *pair) for pair in zip(level[1::2], level[::2], strict=True)]
    return level[0]


_INTRINSICS = {
    "umin": partial(_extreme, "ult"),
    "umax": partial(_extreme, "ugt"),
    "smin": partial(_extreme, "slt"),
    "smax": partial(_extreme, "sgt"),
    "bswap": partial(_reverse, 8),
    "bitreverse": partial(_reverse, 1),
    "fshl": partial(_funnel, True),
    "fshr": partial(_funnel, False),
    "clmul": partial(_carryless, 0),
    "clmulh": partial(_carryless, 1),
    "xbox": _xbox,
    "xperm4": partial(_crossbar, 4),
    "xperm8": partial(_crossbar, 8),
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
    if opcode[1:] in ("div", "rem"):
        poison.append(y == 0)
    if opcode in ("sdiv", "srem"):
        poison.append(z3.And(x == 1 << width - 1, y == -1))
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


def _offset(line, indices):
    """What a getelementptr adds, if its type is an integer or an array of them."""
    count, width = re.search(r"getelementptr \D*(?:(\d+) x i)?(\d+)", line).groups()
    scales = [int(count or 1) * int(width) // 8, int(width) // 8]
    return sum(_resize(x, 64, z3.SignExt) * by for x, by in zip(indices, scales, strict=False))


def _table_load(table, offset, width, read):
    """The result, and the conditions that make it poison."""
    own_width, entries = table
    data = b"".join(entry.to_bytes(own_width // 8, "little") for entry in entries)
    size = width // 8
    words = [int.from_bytes(data[at : at + size], "little") for at in range(len(data) - size + 1)]
    poison = [z3.UGE(offset, len(words))]
    while len(words) > 1 and z3.is_true(z3.simplify(z3.Extract(0, 0, offset) == 0)):
        words, offset = words[::2], z3.LShR(offset, 1)
    return read(words, width, offset), poison


def _select(condition, true, false):
    """Only the arm that is chosen can make it poison."""
    is_true = condition.bits == 1
    poison = {z3.And(is_true, each) for each in true.poison}
    poison |= {z3.And(z3.Not(is_true), each) for each in false.poison}
    return Value(z3.If(is_true, true.bits, false.bits), condition.poison | poison)


def evaluate(function, module="", read=look_up):
    """Every value of `function` by name, and its result as "ret". `read` models a table."""
    values = {name: Value(z3.BitVec(name, width)) for name, width in function.parameters.items()}
    # The table into which each pointer points. Its value is the offset.
    tables = dict(function.tables)
    values |= dict.fromkeys(tables, Value(z3.BitVecVal(0, 64)))
    for line in function.lines:
        name, _, definition = line.rpartition(" = ")
        opcode, *flags = definition.split()
        if opcode == "br" or opcode.endswith(":"):
            continue
        if opcode == "phi":
            is_poison = z3.Bool(f"{name} is poison")
            values[name] = Value(z3.BitVec(name, result_width(line)), frozenset([is_poison]))
            continue
        operands, width = [], 0
        for own_width, word in _OPERAND.findall(definition):
            width = int(own_width or width)
            number = {"true": "1", "false": "0"}.get(word, word)
            operands.append(values[word] if word[0] == "%" else Value(z3.BitVecVal(number, width)))
        if opcode == "ret":
            return values | {"ret": operands[0]}

        if opcode == "select":
            values[name] = _select(*operands)
            continue

        bits, poison = [operand.bits for operand in operands], []
        pointer = next(iter(re.findall(r"ptr ([%@][\w.]+)", line)), None)
        if pointer in tables:
            operands.append(values[pointer])
        if opcode == "getelementptr":
            tables[name], result = tables[pointer], values[pointer].bits + _offset(line, bits)
        elif opcode == "load" and pointer in tables:
            result, poison = _table_load(
                tables[pointer], values[pointer].bits, result_width(line), read
            )
        elif opcode == "icmp":
            result = z3.If(PREDICATES[flags[0]](*bits), z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))
        elif opcode in _BINARY:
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


def counterexample(replacements, assumptions=(), logic="QF_BV"):
    """Inputs for which the second of some pair of values cannot stand for the first, or None."""
    solver = z3.SolverFor(logic)
    solver.add(*assumptions)
    for old, new in replacements:
        wrong = z3.simplify(z3.Or(old.bits != new.bits, *(new.poison - old.poison)))
        if z3.is_false(wrong):
            continue
        verdict = solver.check(wrong, *map(z3.Not, old.poison))
        assert verdict != z3.unknown, solver.reason_unknown()
        if verdict == z3.sat:
            return solver.model()
    return None
