"""Idioms in functions that opt out of the rewrites, and callers that would inline them anyway."""

from contextlib import nullcontext

from .ciphers import RoundTables
from .loops import any_lanes, cipher_loop
from .machine import MachineWriter
from .subjects import Calls, mixture
from .writer import Writer

_OPT_OUT = '__attribute__((target("no-crypto-idioms")))'


def _opted_out(w: MachineWriter) -> str:
    name, is_far = w.fresh(f"{w.name}_"), w.chance(0.25)
    linkage = "" if is_far else w.pick("static", "static inline", "")
    if is_far:
        w.line(f"u64 {name}(PARAMETERS);")
    with w.in_other_file() if is_far else nullcontext():
        # An idiom may declare functions of its own, which must opt out too.
        w.declare(f"#pragma clang attribute push({_OPT_OUT}, apply_to = function)")
        w.line(f"#ifdef __riscv\n{_OPT_OUT}\n#endif\n{linkage}")
        if w.chance(0.5):
            with w.named(name):
                mixture(w)
        else:
            with w.block(f"u64 {name}(PARAMETERS)"):
                w.line("u32 x = X;")
                cipher_loop(w, any_lanes(w), w.pick("1", "N", "30 * N"))
                w.line("return x;")
        w.declare("#pragma clang attribute pop")
    return name


def _caller(w: Writer, head: str, callee: str) -> None:
    """Has no idiom of its own."""
    way = w.pick("flatten", "flatten", "statement", "statement", "ordinary")
    with w.block(f"{'__attribute__((flatten)) ' * (way == 'flatten')}{head}(PARAMETERS)"):
        w.line("u64 result = 0;")
        with w.block(w.pick("", "", "if (Y & 3)", "for (unsigned k = 0; k <= Y % 2; k++)")):
            target = callee
            if w.chance(0.15):
                w.line(f"Cipher *{w.pick('const ', '')}pointer = {callee};")
                target = "pointer"
            w.line(f"{'ALWAYS_INLINE_CALL ' * (way == 'statement')}result = {target}(ARGUMENTS);")
        w.line("return result;")


def subject(w: Writer, _shared: RoundTables) -> Calls:
    assert isinstance(w, MachineWriter)
    callee = _opted_out(w)
    if w.chance(0.3):
        between = w.fresh(f"{w.name}_")
        inlining = w.pick("", "inline __attribute__((always_inline))")
        _caller(w, f"static {inlining} u64 {between}", callee)
        callee = between
    _caller(w, f"u64 {w.name}", callee)
    return 16, 9
