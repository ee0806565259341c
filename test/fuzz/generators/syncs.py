"""Stores, cx_sboxsync and unaliased lookups, in tables that the optimiser can see all uses of.

Every store is followed by a sync before the next unaliased lookup, so each result is exact.
"""

from .ciphers import RoundTables
from .machine import define
from .subjects import Calls
from .writer import Writer

_LOOKUPS = {8: "cx_sboxa_b", 16: "cx_sboxa_h", 32: "cx_sboxa_w", 64: "cx_sboxa_d"}


class _Table:
    """The table `t`. Accesses mostly meet at one entry, which byte 0 of `at` selects."""

    def __init__(self, w: Writer) -> None:
        self.w, self.width = w, w.pick(8, 16, 32, 32, 32, 64)
        self.storage = w.pick("local", "local", "static", "restrict", "restrict", "allocated")
        self.is_aligned = self.width == 32 and self.storage in ("local", "static") and w.chance(0.4)
        self.ids = w.shuffled(range(4))[: w.pick(1, 1, 2)]
        self.sync = " ".join(f"cx_sboxsync({each});" for each in self.ids)
        if w.chance(0.4):
            self.sync = (
                define(w, "void @(void)", lambda: w.line(self.sync), may_inline=True) + "();"
            )

    def declare(self) -> None:
        entry, alignment = f"u{self.width}", "_Alignas(1024) " * self.is_aligned
        if self.storage == "allocated":
            self.w.line(f"{entry} *t = __builtin_malloc(256 * sizeof *t);")
        elif self.storage != "restrict":
            self.w.line(f"{'static ' * (self.storage == 'static')}{alignment}{entry} t[256];")
        if self.storage != "restrict" or self.w.chance(0.3):
            self._rewrite()
        self.w.line(self.sync)

    def _rewrite(self) -> None:
        self.w.line(
            self.w.pick(
                "__builtin_memset(t, x, 256 * sizeof *t);",
                "__builtin_memcpy(t, C->Flat + (x & 63), 256 * sizeof *t);",
                "for (u32 k = 0; k < 256; k++) t[k] = (x + k) * 0x9e3779b97f4a7c15ull >> 7;",
            )
        )

    def _store(self) -> None:
        w = self.w
        w.line(f"x = x * 5 + {w.between(1, 99)};")
        if w.chance(0.1):
            self._rewrite()
            return
        index = w.pick(*["at & 255"] * 5, "at >> 8 & 255", "x & 255", "7")
        w.line(f"t[{index}] {w.pick('=', '=', '+=', '^=')} x;")

    def _lookup(self, *, is_aliased: bool = False) -> None:
        w = self.w
        name = "cx_sbox" if self.is_aligned else _LOOKUPS[self.width]
        word, byte = w.pick(*[("at", 0)] * 5, ("at", 1), ("x", w.between(0, 3)), ("7", 0))
        lookup = f"{name}(t, {word}, {w.pick(*self.ids)}, {byte}, {int(is_aliased)})"
        w.line(f"Sum = Sum * 3 + {w.pick(*[lookup] * 7, 't[at & 255]')};")

    def _update(self) -> None:
        for _ in range(self.w.pick(1, 1, 2)):
            self._store()
        if self.w.chance(0.15):
            self._lookup(is_aliased=True)
        self.w.line(self.sync)

    def step(self, depth: int = 0) -> None:
        w, counter = self.w, self.w.fresh("i")
        trips = w.pick("N", "N", "N + 1", "3", "40")
        match w.between(0, 6):
            case 0:
                self._update()
            case 1:
                with w.block("if (x & 4)"):
                    self._update()
                with w.block("else"):
                    self._update()
            case 2 if depth == 0:
                with w.block(f"for (unsigned {counter} = 0; {counter} < N % 4; {counter}++)"):
                    self.step(depth + 1)
            case 3:
                w.line(f"unsigned {counter} = 0;")
                with w.block("do", f" while (++{counter} < {trips});"):
                    self._update()
            case _:
                with w.block(f"for (unsigned {counter} = 0; {counter} < {trips}; {counter}++)"):
                    if w.chance(0.2):
                        self._lookup()
                    self._update()
                    if w.chance(0.15):
                        w.line("if (x % 8 == 0) break;")
        for _ in range(w.pick(1, 1, 2)):
            self._lookup()

    def body(self) -> None:
        w = self.w
        w.line("u64 Sum = 0;")
        self.declare()
        if w.chance(0.6):
            self._lookup()
        for _ in range(w.between(1, 3)):
            self.step()
        if self.storage == "allocated":
            w.line("__builtin_free(t);")
        w.line("return Sum;")


def subject(w: Writer, _shared: RoundTables) -> Calls:
    table, name = _Table(w), w.fresh(f"{w.name}_")
    parameter = argument = ""
    if table.storage == "restrict":
        parameter = f"u{table.width} *restrict t, "
        argument = w.declare(f"u{table.width} @[256];") + ", "
    parameters = f"{parameter}const struct Context *C, u32 at, u32 x, unsigned N"
    with w.block(f"static {w.pick('NOINLINE', 'NOINLINE', '')} u64 {name}({parameters})"):
        table.body()
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"return {name}({argument}C, X, Y, N);")
    return 24, 9
