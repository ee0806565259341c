"""Unrolled loops like RC4's, whose output may trail the input by about a word."""

from .ciphers import RoundTables
from .subjects import Calls
from .writer import Writer


def _step(w: Writer, at: int, index: str) -> None:
    with w.block(""):
        w.line(f"u8 a = s[{index}], b = s[y = (y + a) & 255];")
        w.line(f"s[{index}] = b, s[y] = a;")
        place = w.near(at, at ^ 1)
        w.line(f"out[{at}] = in[{place}] {w.near('^', '+')} s[(a + b) & 255];")


def cipher(w: Writer) -> Calls:
    steps = w.pick(4, 8, 8, 8, 16, 16, 12, 6)
    # A word that is aligned in the first trip need not stay so.
    stride = steps if steps == 16 or w.chance(0.75) else steps + w.pick(1, 2, 4)
    counts_each, distance = w.chance(0.4), w.pick(1, 1, 1, 1, 2, 3)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        # This must happen once, though a long call starts again in a copy of the function.
        w.line(w.pick("", "", "C->Key[0]++;"))
        w.line("u8 *out = Out + 24, *s = C->Bytes;")
        w.line("if (X & 3) out -= (uintptr_t)Out % 8;")
        w.line("const u8 *in = Y >> 8 & 1 ? In : out - (Y % 16 < 10 ? Y % 16 : Y % 4 * 4);")
        w.line(f"{w.pick('unsigned long', 'unsigned')} x = C->I & 255, y = C->J & 255;")
        trips = f"N * {16 // stride}"
        start, test, count = w.pick(
            (trips, "n", "n--"),
            ("0", f"n < {trips}", "n++"),
            (f"{trips} * {stride} + Y % {stride}", f"n >= {stride}", f"n -= {stride}"),
        )
        w.line(f"{w.pick('unsigned long', 'unsigned')} n = {start};")
        with w.block(f"for (; {test}; {count}, in += {stride}, out += {stride})"):
            for at in range(steps):
                if counts_each:
                    w.line(f"x = (x + {distance}) & 255;")
                _step(w, at, "x" if counts_each else f"(x + {distance * (at + 1)}) & 255")
            if not counts_each:
                w.line(f"x = (x + {w.near(distance * steps, steps - 1)}) & 255;")
        w.line("C->I = x, C->J = y;")
        w.line(f"return x * 3 + {w.pick('0', 'n', 'n', '*in')};")
    return 64, 255


def subject(w: Writer, _shared: RoundTables) -> Calls:
    return cipher(w)
