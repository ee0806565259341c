"""Inline assembly that defines a symbol, beside loops whose long path may get its own function."""

from .ciphers import RoundTables
from .loops import any_lanes, cipher_loop, context_lanes, long_enough, stream_loop
from .machine import CALLS, define
from .subjects import Calls
from .writer import Writer

# The same text for RISC-V and the host, with @ for a new name.
_DEFINITIONS = (
    "@:",
    ".L@:",
    r".globl @\n@:",
    r".weak @\n@:",
    r"nop\n\t@ : nop",
    ".equiv @, 7",
    r".pushsection .data\n@: .long 1\n.popsection",
    r".macro @\n.endm",
)
# These may be copied.
_HARMLESS = ("", "nop", "1:", "@_%=:")


def _statement(w: Writer) -> None:
    text = w.pick(*_DEFINITIONS * 2, *_HARMLESS).replace("@", w.fresh(f"{w.name}_symbol"))
    label = w.fresh("label")
    w.line(
        w.pick(
            f'__asm__ volatile("{text}" :);',
            f'__asm__ volatile("{text}" ::: "memory");',
            f'__asm__("{text}" : "+r"(x));',
            f'__asm__("{text}" : "+r"(x));',
            f'__asm__ goto("{text}" :::: {label}); x = x * 7 + 1; {label}:;',
        )
    )


def subject(w: Writer, _shared: RoundTables) -> Calls:
    def loop() -> None:
        if w.chance(0.15):
            stream_loop(w, "16 * N")
        else:
            lanes = w.pick(context_lanes, context_lanes, any_lanes)(w)
            cipher_loop(w, lanes, long_enough(w))

    def body() -> None:
        place = w.pick("after", "after", "before", "between", "on a branch", "on an early exit")
        if place == "before":
            _statement(w)
        if place == "on an early exit":
            with w.block("if (x % 8 == 0)"):
                _statement(w)
                w.line("return x;")
        loop()
        if place in ("after", "between", "on a branch"):
            with w.block("if (x & 2)" if place == "on a branch" else ""):
                _statement(w)
        if place == "between":
            loop()
        w.line(w.pick("return x;", "return x * (x >> 9) + N;"))

    name = define(w, "u32 @(struct Context *C, u32 x, unsigned N)", body)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"return {name}(C, X, N);")
    return CALLS
