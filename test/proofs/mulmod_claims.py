"""Checks the mulmod prover's claims by running the code natively.

Z3 does not finish on a product of two 16-bit numbers, but there are only 2**32 of them.
"""

import re
from dataclasses import replace
from pathlib import Path

from toolchain import STOCK_BIN, STOCK_CC, run

from . import ir

_HARNESS = Path(__file__).parent / "Inputs" / "exhaust.c"
_OBSERVE = "declare void @observe(i64, i64, i64, i64)\n"


def find_claims(functions):
    return [
        (function, claim)
        for function, claims in ir.claims(functions, "xcrypt-mulmod")
        for claim in claims
        if not claim.startswith("unproven")
    ]


def _observed(function, claim, name):
    """`function`, calling the harness with the values that `claim` names."""
    values = re.match(r"(\S+) = mulmod (\S+), ([^\s,]+)", claim).groups()
    assumed = re.findall(r"assuming 16 bits in ([^\s,]+)", claim)
    added = [
        f"%seen{n} = {'zext' if width < 64 else 'bitcast'} i{width} {value} to i64"
        for n, (value, width) in enumerate(zip(values, map(function.width, values), strict=True))
    ]
    upper = [-65536 if value in assumed else 0 for value in values]
    added += [
        f"%claimed = and i64 %seen0, {65535 if 'low half' in claim else -1}",
        *(f"%upper{n} = and i64 %seen{n}, {upper[n]}" for n in (1, 2)),
        "%assumed = or i64 %upper1, %upper2",
        "call void @observe(i64 %claimed, i64 %seen1, i64 %seen2, i64 %assumed)",
    ]
    after = function.position(values[0]) + 1
    while " = phi " in function.lines[after]:
        after += 1
    lines = [*function.lines[:after], *added, *function.lines[after:]]
    return replace(function, name=name, lines=[re.sub("^ret .*", "ret i32 0", x) for x in lines])


def _distinct(functions):
    """One of each group of functions that the optimiser makes the same."""
    module = _OBSERVE + "".join(function.text() for function in functions)
    passes = "-passes=function(instcombine<no-verify-fixpoint>,simplifycfg,adce),strip"
    simplified = ir.parse(run(STOCK_BIN / "opt", passes, "-S", input=module).stdout)
    return {new.lines: old for old, new in zip(functions, simplified, strict=True)}.values()


def false_claims(claims, folder, exhaust=False):
    """Takes pairs of a function and a claim, and describes those that some input refutes."""
    names = {f"subject{n}": pair for n, pair in enumerate(claims)}
    observed = _distinct([_observed(*pair, name) for name, pair in names.items()])
    module, program = folder / "subjects.ll", folder / "exhaust"
    module.write_text(
        run(STOCK_CC, "-S", "-emit-llvm", "-xc", "/dev/null", "-o", "-").stdout
        + _OBSERVE
        + "".join(function.text("alwaysinline") for function in observed)
    )
    subjects = "-DSUBJECTS=" + " ".join(f"X({function.name})" for function in observed)
    options = ["-O2", "-march=native", "-mprefer-vector-width=512", "-flto", "-fuse-ld=lld"]
    run(STOCK_CC, *options, subjects, _HARNESS, module, "-o", program)
    wrong = run(program, *(["all"] if exhaust else []), timeout=None).stdout.split()
    return [f"{names[name][0].text()}{names[name][1]}" for name in wrong]
