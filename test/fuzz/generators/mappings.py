"""Tables whose end is unmapped after an access beyond them has shown it to exist."""

from .ciphers import RoundTables
from .loops import as_words, cipher_loop, entry_width, long_enough
from .machine import CALLS, call_statement, define
from .subjects import Calls
from .writer import Writer

# The indices stay below this, for a reason that the compiler cannot see.
_ENTRIES_USED = 64


def subject(w: Writer, _shared: RoundTables) -> Calls:
    width = entry_width(w)
    tables, start = w.pick(1, 2, 4, 4) if width < 64 else 1, w.pick(0, 0, 4)
    kept = start + 256 * (tables - 1) + w.pick(_ENTRIES_USED, 128, 255)
    far = start + 256 * tables + w.pick(0, 1, 200)
    lanes = as_words([f"t[{start + 256 * (lane % tables)} + #]" for lane in range(4)], width)
    shrink = call_statement(w, "shrink")

    def loop() -> None:
        cipher_loop(w, lanes, long_enough(w), mask="mask")

    def body() -> None:
        w.line(w.pick(f"x += t[{far}];", f"x += t[{far}];", f"t[{far}] = x;", f"x += t[{far}]++;"))
        match w.between(0, 7):
            case 0:
                w.line(f"if (x & 3) {shrink}")
            case 1:
                w.line(f"if (x & 1) x = x * 3 + t[1]; else {{ x += t[2]; {shrink} }}")
            case 2:
                w.line(f"for (unsigned k = 0; k < N % 4; k++) {{ x += t[k]; {shrink} }}")
            case 3:
                # The call comes before the loop only by way of an outer one.
                with w.block(f"for (unsigned pass = 0; pass < {w.pick('2', '1 + N % 2')}; pass++)"):
                    loop()
                    w.line(shrink)
                w.line("return x;")
                return
            case 4:
                # The first loop may rely on the access, and the second may not.
                loop()
                w.line(shrink)
            case 5:
                w.line(f"{shrink} x += t[{kept - 1}];")
            case _:
                w.line(shrink)
        loop()
        w.line("return x;")

    name = define(
        w, f"u32 @(u{width} *t, u32 x, u32 mask, unsigned N)", body, may_inline=True, is_leaf=False
    )
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        size = width // 8
        w.line(f"return {name}(split(C, {(far + 1) * size}, {kept * size}), X, EdgeMask, N);")
    return CALLS
