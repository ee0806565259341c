"""Puts the families together into functions, and those into a program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .. import byte_access, mulmod, permutations, rotates
from . import arithmetic, leaks, tables
from .writer import Family, SecretWriter

_CURED = (*arithmetic.FAMILIES, *tables.FAMILIES)
# What the other rewrites take. It is not known of these whether their source leaks.
_IDIOMS: tuple[Family, ...] = (
    *(*rotates.IDIOMS, *permutations.IDIOMS, *byte_access.IDIOMS),
    *mulmod.IDIOMS * 3,
)
_ATTRIBUTES = ("cold", "hot", "minsize", "flatten", "target(OTHER_ARCH)", 'target("arch=+zicond")')
# Under these a function is checked, but not cured.
_OPT_OUTS = ("optnone, noinline", 'target("no-crypto-idioms")')


@dataclass(frozen=True)
class Subject:
    name: str
    families: tuple[str, ...]
    # Whether the manual promises that it draws no warning.
    is_cured: bool


def _write(w: SecretWriter) -> Subject:
    last = w.pick(*w.pick(_CURED, _CURED, _CURED, _CURED, leaks.FAMILIES, leaks.FAMILIES, _IDIOMS))
    families = [*(w.pick(*_CURED) for _ in range(w.pick(0, 0, 0, 1, 1, 2))), last]
    attribute = w.pick(*_ATTRIBUTES, *_OPT_OUTS) if w.chance(0.2) else ""
    # Another target prevents the inlining of the idioms' helpers, and may lack a builtin.
    if last in (*_IDIOMS, leaks.machine) and "target" in attribute:
        attribute = ""
    with w.block(f"ATTRIBUTE({attribute}) u64 {w.name}(PARAMETERS)"):
        w.line("u32 w0 = X, w1 = X >> 32, w2 = Y, w3 = Y >> 32;")
        w.line("u64 q0 = X, q1 = Y, Sum = 0; u16 h0 = X >> 16, h1 = Y >> 48; u8 b0 = X >> 48;")
        for family in w.shuffled(families):
            family(w)
        w.line("return (q0 + q1 + Sum) ^ ((u64)(w0 + w1 + h0) << 32 | (u32)(w2 + w3 + h1 + b0));")
    is_cured = last in _CURED and attribute not in _OPT_OUTS
    return Subject(w.name, tuple(family.__name__ for family in families), is_cured)


def files_of(writers: Sequence[SecretWriter]) -> list[str]:
    files = [
        "\n".join([f'#include "{SecretWriter.header}"\n', *parts])
        for parts in zip(*(w.texts() for w in writers), strict=True)
    ]
    listed = "".join(f'  {{"{w.name}", {w.name}}},\n' for w in writers)
    files[0] += f"\nconst struct Subject Subjects[] = {{\n{listed}  {{0}}}};\n"
    return files


def generate(seed: int, functions: Iterable[int]) -> tuple[list[Subject], list[str]]:
    """The functions and the two files. Each function depends only on the seed and its number."""
    writers = [SecretWriter(seed, number) for number in functions]
    return [_write(w) for w in writers], files_of(writers)
