"""Multiplications modulo 65537, and everything that is one small change away from them."""

import re
from dataclasses import replace
from functools import cache
from itertools import product

from toolchain import BIN, run

from . import ir

_HALVES = "u32 p = a * b, lo = p & 65535, hi = p >> 16;"
_MASKED = "a &= 65535; b &= 65535;"
SPELLINGS = {
    "low_minus_high": f"{_MASKED} {_HALVES} return (u16)(p ? lo - hi + (lo < hi) : 1 - a - b);",
    "zeros_first": f"{_MASKED} if (!a) return (u16)(1 - b); if (!b) return (u16)(1 - a);"
    f"{_HALVES} return (u16)(lo < hi ? lo - hi + 65537 : lo - hi);",
    "masks": f"{_MASKED} {_HALVES} u32 d = lo - hi, m = -(p == 0);"
    "return (d - (d >> 16) & ~m | 1 - a - b & m) & 65535;",
    "signed_borrow": f"{_MASKED} {_HALVES} int d = lo - hi;"
    "return (u16)(p ? d + (d >> 31 & 65537) : 1 - a - b);",
    "remainder": f"{_MASKED} u32 p = a * b; return p ? p % 65537 : 1 - a - b;",
    "wide_remainder": f"{_MASKED} return (u16)((u64)(a ? a : 65536) * (b ? b : 65536) % 65537);",
    "less_one": "a = a + ~0 & 65535; b = b + ~0 & 65535; u32 p = a * b + a + b;"
    "u32 lo = p & 65535, hi = p >> 16; return (u16)(lo + 1 - hi + (lo + 1 <= hi));",
    "wide_key": f"a &= 65535; {_HALVES} return (u16)(p ? lo - hi + (lo < hi) : 1 - a - b);",
}
_PIPELINES = {"raw": "function(sroa,instnamer)", "simplified": "default<O2>,function(instnamer)"}
_KINDRED = [
    ("add", "sub", "and", "or", "xor"),
    ("shl", "lshr", "ashr"),
    ("udiv", "urem", "sdiv", "srem"),
    ("zext", "sext"),
    ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"),
]
_OPERAND = re.compile(r"(?<= )(%[\w.]+|-?\d+)(?=,|$)")


def _compile(bodies, pipeline):
    source = "typedef unsigned short u16; typedef unsigned u32; typedef unsigned long u64;\n"
    for name, body in bodies.items():
        source += f"u32 {name}_{pipeline}(u32 a, u32 b) {{ {body} }}\n"
    options = ["-O2", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
    module = run(BIN / "clang", *options, "-xc", "-", "-o", "-", input=source).stdout
    return ir.parse(run(BIN / "opt", f"-passes={_PIPELINES[pipeline]}", "-S", input=module).stdout)


@cache
def originals():
    return [function for pipeline in _PIPELINES for function in _compile(SPELLINGS, pipeline)]


def _changes(line):
    """`line` with another opcode, predicate or constant, or with two operands exchanged."""
    for kindred in _KINDRED:
        for old, new in product(set(kindred) & set(line.split()), kindred):
            if old != new:
                yield line.replace(f" {old} ", f" {new} ")
    for number in re.finditer(r"(?<= )-?\d+(?=,|$)", line):
        old = int(number[0])
        for new in sorted({old - 1, old + 1, old ^ 0x8000, old ^ 0x10000}):
            yield f"{line[: number.start()]}{new}{line[number.end() :]}"
    operands = _OPERAND.findall(line)
    if re.search(r"= (sub|icmp [us]|select)", line):
        exchanged = iter([*operands[:-2], operands[-1], operands[-2]])
        yield _OPERAND.sub(lambda _: next(exchanged), line)


def mutants(function):
    # A flag that held before the change could make the mutant undefined.
    lines = [re.sub(r" (nuw|nsw|nneg|exact|disjoint)\b", "", line) for line in function.lines]
    for n, line in enumerate(lines):
        for number, changed in enumerate(_changes(line)):
            changed_lines = (*lines[:n], changed, *lines[n + 1 :])
            yield replace(function, name=f"{function.name}_{n}_{number}", lines=changed_lines)


def needles():
    """Products that are off by one where the halves reach some bound, if they ever do.

    The prover accepts one only if its cells say that they do not.
    """
    sides = ("lo > hi", "lo + 1 == hi", "lo + 1 < hi & lo > 0", "lo == 0")
    bounds = [
        "(1 | p > 0)",
        *(f"{half} == 1000" for half in ("lo", "hi")),
        *(f"{half} < {n}" for half in ("lo", "hi") for n in (1, 2, 3, 4)),
        *(f"{half} > {n}" for half in ("lo", "hi") for n in (65531, 65532, 65533, 65534)),
        *(f"{input} {bound}" for input in "ab" for bound in ("< 1", "< 2", "> 65534")),
    ]
    bodies = {
        f"needle{n}": f"{_MASKED} {_HALVES} u32 off = {side} & {bound};"
        "return (u16)(p ? lo - hi + off + (lo < hi) : 1 - a - b);"
        for n, (side, bound) in enumerate(product(sides, bounds))
    }
    return _compile(bodies, "raw")


@cache
def everything():
    return [*originals(), *needles(), *(each for right in originals() for each in mutants(right))]
