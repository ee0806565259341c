"""Ciphers that call other functions, or themselves, and whose use of the stack is measured."""

from collections.abc import Callable

from .ciphers import RoundTables
from .loops import any_lanes, cipher_loop, column, context_lanes, long_enough, stream_loop
from .machine import CALLS
from .subjects import Calls
from .writer import Writer

# Parameters and their arguments, with which a function cannot simply pass a long call on.
_EXTRAS = (*[("", "")] * 4, (", ...", ", 1"), (", struct Context Spare", ", *C"))


def _work(w: Writer, note: str) -> None:
    match w.between(0, 9):
        case 0:
            stream_loop(w, "16 * N")
        case 1:
            w.line(f"x += {column(w, any_lanes(w), ['x'] * 4)};")
        case 2:
            cipher_loop(w, any_lanes(w), "N", inside=lambda: w.line(f"if (i == 1) {note}"))
        case 3:
            with w.block("for (unsigned pass = 0; pass < 2 + N % 2; pass++)"):
                cipher_loop(w, context_lanes(w), long_enough(w))
                w.line(note)
        case _:
            lanes = w.pick(context_lanes, context_lanes, any_lanes)(w)
            cipher_loop(w, lanes, long_enough(w))


def subject(w: Writer, _shared: RoundTables) -> Calls:
    frames, (parameter, argument) = w.pick(1, 1, 2, 5), w.pick(*_EXTRAS)
    head = f"u32 @(struct Context *C, u32 x, unsigned N, unsigned frames{parameter})"
    note = "noteStack(frames);"

    def body(name: str) -> None:
        # Only one frame of a recursion is long, to keep the run short.
        deeper = f"x = {name}(C, x, {w.pick('N % 3', 'N % 3', '1')}, frames + 1{argument});"
        steps: list[Callable[[], None]] = [
            lambda: _work(w, note),
            *[lambda: _work(w, note)] * w.chance(0.25),
            *[lambda: w.line(f"if (frames < {frames}) {deeper}")] * (frames > 1),
            *[lambda: w.line(w.pick(note, f"if (x & 1) {note}"))] * w.pick(0, 1, 1, 2),
            *[lambda: w.line("C->Key[0]++;")] * w.chance(0.3),
        ]
        if w.chance(0.1):
            w.line("volatile u32 scratch[N % 4 + 1]; scratch[0] = x;")
        for step in w.shuffled(steps):
            step()
        w.line("return x * 3 + frames;")

    name, task = w.fresh(f"{w.name}_"), w.fresh(f"{w.name}_")
    with w.block(f"{w.pick('static', '')} NOINLINE {head.replace('@', name)}"):
        body(name)
    w.line(f"static u64 {task}(PARAMETERS) {{ return {name}(C, X, N, 1{argument}); }}")
    w.line(f"u64 {w.name}(PARAMETERS) {{ return measureStack({frames}, {task}, ARGUMENTS); }}")
    return CALLS
