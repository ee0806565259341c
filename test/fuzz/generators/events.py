"""Ciphers to which something happens in mid-loop: an interrupt, a jump, or a change of hart."""

from collections.abc import Callable

from .ciphers import RoundTables
from .loops import (
    Lanes,
    any_lanes,
    as_words,
    cipher_loop,
    constant_lanes,
    context_lanes,
    entry_width,
    stream_loop,
    vector_loop,
)
from .machine import CALLS, call_statement, define
from .subjects import Calls
from .writer import Writer


def _reader(w: Writer, lanes: Callable[[Writer], Lanes], *, in_vectors: bool = False) -> str:
    """Defines a cipher that reads its input from start to end."""

    def body() -> None:
        w.line("u32 x = X;")
        if w.chance(0.2):
            cipher_loop(w, constant_lanes(w), "N")
        if in_vectors:
            vector_loop(w, "N", "In")
        elif w.chance(0.15):
            stream_loop(w, "16 * N", "In[i]")
        else:
            stride = w.pick(4, 8, 16)
            cipher_loop(w, lanes(w), f"{16 // stride} * N", f"In[{stride}ul * i]")
        w.line("return x;")

    return define(w, "u64 @(PARAMETERS)", body)


def _place(w: Writer) -> str:
    """Anywhere in the input, or now and then in a table, where a fill would be under way."""
    in_table = "InContext, offsetof(struct Context, Rows[3]) + Y % 1280"
    return w.pick(*["InInput, Y % (16 * N + 1)"] * 3, in_table)


def _interrupt_function(w: Writer, context: str, word: str, count: str, *, in_vectors: bool) -> str:
    def cipher() -> None:
        if in_vectors:
            vector_loop(w, "N", "C->Flat")
        elif w.chance(0.1):
            stream_loop(w, "16 * N")
        else:
            cipher_loop(w, any_lanes(w), "N")

    def callee() -> None:
        cipher()
        w.line("return x;")

    head, function = "u32 @(struct Context *C, u32 x, unsigned N)", ""
    if w.chance(0.6):
        function = define(w, head, callee, may_inline=True)
        if w.chance(0.25):
            inner = f"return {function}(C, x + 1, N) ^ x;"
            function = define(w, head, lambda: w.line(inner), is_leaf=False)
    name, mode = w.fresh(f"{w.name}_"), w.pick('"machine"', '"machine"', '"supervisor"', "")
    with w.block(f"{w.pick('static', '')} INTERRUPT({mode}) void {name}(void)"):
        w.line(f"struct Context *C = &{context}; u32 x = {word}; unsigned N = {count};")
        if function and w.chance(0.25):
            w.line(f"__typeof__({function}) *volatile pointer = {function};")
            w.line("x = pointer(C, x, N);")
        elif function:
            w.line(f"{w.pick('', '', 'if (x & 3) ')}x = {function}(C, x, N);")
        if not function or w.chance(0.2):
            cipher()
        w.line(f"{word} = x;")
    return name


def interrupt(w: Writer, _shared: RoundTables) -> Calls:
    """The interrupt function has keys of its own, and mostly runs long enough for a fill."""
    context = w.declare("struct Context @;")
    word, count = w.declare("static volatile u32 @;"), w.declare("static volatile unsigned @;")
    in_vectors = w.chance(0.3)
    handler = _interrupt_function(w, context, word, count, in_vectors=in_vectors)
    victim = _reader(w, any_lanes, in_vectors=in_vectors)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        # Constant-time mode gets only a small N, and fills however short the loop is.
        w.line(f"{context} = *C, {word} = X >> 32, {count} = N > 17 ? 200 : N;")
        w.line(f"u64 result = interruptAt({_place(w)}, {handler}, {victim}, ARGUMENTS);")
        w.line(f"return result << 32 ^ {word};")
    return CALLS


def abandoned(w: Writer, _shared: RoundTables) -> Calls:
    """A jump out of a signal handler ends one call, and the next must still be right."""

    def lanes(w: Writer) -> Lanes:
        if w.chance(0.15):
            return constant_lanes(w)
        keyed = context_lanes(w)
        return w.pick(keyed, keyed, keyed, [*keyed[:2], *constant_lanes(w)[2:]])

    victim = _reader(w, lanes)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"abandonAt({_place(w)}, {victim}, ARGUMENTS);")
        w.line(f"return {victim}(ARGUMENTS);")
    return 20, 255


def fiber(w: Writer, _shared: RoundTables) -> Calls:
    """The call that moves the fiber mostly cannot write the tables, which are private."""
    storage = w.pick("context", "context", "pointer", "local", "shared context")
    width = entry_width(w) if storage in ("pointer", "local") else 32
    tables = w.pick(1, 2, 4) if width < 64 else 1
    lanes = as_words([f"t[{256 * (lane % tables)} + #]" for lane in range(4)], width)
    parameter, argument = "const struct Context *C", "C"
    if storage == "pointer":
        member = {8: "Bytes", 16: "Halves", 32: "Flat", 64: "Longs"}[width]
        parameter, argument = f"const u{width} *restrict t", f"C->{member}"
        lanes = lanes if width == 32 else as_words(["t[#]"] * 4, width)
    elif storage != "local":
        parameter = f"const struct Context *{'restrict ' * (storage == 'context')}C"
        lanes = context_lanes(w)
    migrate, name = call_statement(w, "migrate"), w.fresh(f"{w.name}_")

    with w.block(f"static NOINLINE u32 {name}({parameter}, u32 x, unsigned N, unsigned at)"):
        if storage == "local":
            w.line(f"u{width} t[{256 * tables}];")
            w.line(f"for (u32 k = 0; k < {256 * tables}; k++) t[k] = C->Flat[k] * (x | 1ull);")
        trips = w.pick("N", "N + 1", "12")
        match w.between(0, 5):
            case 0:
                with w.block("for (unsigned pass = 0; pass <= at % 3; pass++)"):
                    cipher_loop(w, lanes, trips)
                    w.line(migrate)
            case 1:
                cipher_loop(w, lanes, trips)
                w.line(migrate)
                cipher_loop(w, lanes, trips)
            case _:
                when = w.pick("i == at", "i == at", "i % 8 == at", "i == 0")
                cipher_loop(w, lanes, trips, inside=lambda: w.line(f"if ({when}) {migrate}"))
        w.line("return x;")
    task = w.fresh(f"{w.name}_")
    w.line(f"static u64 {task}(PARAMETERS) {{ return {name}({argument}, X, N, Y % 4); }}")
    w.line(f"u64 {w.name}(PARAMETERS) {{ return runFiber({task}, ARGUMENTS); }}")
    return 16, 20
