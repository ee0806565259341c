"""Puts idioms and ciphers together into programs."""

from collections.abc import Callable, Iterable, Sequence

from . import byte_access, ciphers, lookups, mulmod, permutations, rotates
from .writer import STATE, Writer

Idiom = Callable[[Writer], None]
# How often the driver is to call a function, and the most that it may pass as the count N.
Calls = tuple[int, int]
# Writes a function for the driver to call.
Subject = Callable[[Writer, ciphers.RoundTables], Calls]

_FAMILIES: tuple[Sequence[Idiom], ...] = (
    rotates.IDIOMS,
    permutations.IDIOMS,
    byte_access.IDIOMS,
    lookups.IDIOMS,
    mulmod.IDIOMS,
)
# With the most that each is given as its count N.
_CIPHERS = (
    *[(ciphers.network_cipher, 5)] * 3,
    (ciphers.network_cipher, 255),
    *[(ciphers.feistel_cipher, 255)] * 2,
    (ciphers.feistel_cipher, 5),
    *[(ciphers.stream_cipher, 255)] * 2,
    (ciphers.wide_cipher, 15),
)


def _statements(w: Writer, families: Sequence[Sequence[Idiom]], count: int, depth: int) -> None:
    for _ in range(count):
        if depth == 2 or w.chance(0.75):
            w.pick(*w.pick(*families))(w)
            continue
        condition = f"({w.variable(32)} & {w.pick(1, 3, 15)}) == 0"
        counter, trips = w.fresh("i"), w.pick("N", "N", "N | 1", str(w.between(2, 7)))
        match w.between(0, 6):
            case 0:
                w.line(f"if ({condition}) goto done;")
            case 1:
                w.line(f"{w.variable(32)} ^= disturb(C, {w.variable(32)});")
            case 2:
                with w.block(f"if ({condition})"):
                    _statements(w, families, 1, depth + 1)
            case _:
                with w.block(f"for (unsigned {counter} = 0; {counter} < ({trips}); {counter}++)"):
                    w.line(f"{w.variable(32)} += C->Key[{counter}];")
                    _statements(w, families, w.between(1, 3), depth + 1)


def mixture(w: Writer, *required: Sequence[Idiom]) -> Calls:
    """Idioms of one to three families, and the `required`, that feed each other."""
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 w0 = X, w1 = X >> 32, w2 = Y, w3 = Y >> 32;")
        w.line("u64 q0 = X ^ C->Longs[0], q1 = Y, Sum = 0;")
        w.line("u16 h0 = X >> 16, h1 = Y >> 48;")
        w.line("u8 b0 = X >> 48;")
        with w.block(""):
            families = [*required, *w.shuffled(_FAMILIES)[: w.between(1, 3)]]
            _statements(w, families, w.between(1, 5), 0)
        w.line("done:")
        state = [name for names in STATE.values() for name in names]
        w.line(" ".join(f"Sum = Sum * 5 + {name};" for name in state))
        w.line("return Sum;")
    return 48, 9


def any_subject(w: Writer, shared: ciphers.RoundTables) -> Calls:
    if w.chance(0.5 if w.seed % 2 else 0.8):
        return mixture(w)
    cipher, most = w.pick(*_CIPHERS)
    cipher(w, shared)
    # Constant tables become resident only after many calls.
    return 48 if most > 100 else w.between(200, 400), most


def generate(
    seed: int,
    functions: Iterable[int],
    subject: Subject = any_subject,
    writer: type[Writer] = Writer,
) -> list[str]:
    """The files of a program. Each function depends only on the seed and its own number."""
    writers = [writer(seed)]
    shared, subjects = ciphers.declare_round_tables(writers[0]), []
    for number in functions:
        writers.append(w := writer(seed, number))
        calls, most = subject(w, shared)
        subjects.append(f'  {{"{w.name}", {w.name}, {calls}, {most}}},\n')
    files = [
        "\n".join([f'#include "{writer.header}"\n', *parts])
        for parts in zip(*(w.texts() for w in writers), strict=True)
    ]
    files[0] += f"\nconst struct Subject Subjects[] = {{\n{''.join(subjects)}  {{0}}}};\n"
    return files
