"""Functions that use the on-chip tables themselves, among ciphers that the compiler moves there.

Tables that the program has tagged, checked or cleared stay as they are until the next call in the
source. After cx_ptlw they stay until cx_ptltag or cx_ptlclr. Nothing else is relied on.
"""

from .ciphers import RoundTables
from .loops import any_lanes, cipher_loop, constant_lanes, context_lanes
from .machine import define
from .subjects import Calls
from .writer import Writer, literal


def _trips(w: Writer) -> str:
    """Mostly enough for a fill, since the program's own checks reset the count of misses."""
    return w.pick("N + 150", "N + 150", "N + 150", "3 * N")


def _pure_cipher(w: Writer) -> str:
    """A call, with # for its word, of a function that has no effect in the source."""
    is_keyed = w.chance(0.3)
    promise = w.pick("", "", "pure", "pure" if is_keyed else "const")
    context = "const struct Context *C, " * is_keyed
    head = f"__attribute__(({promise})) u32 @({context}u32 x, unsigned N)"
    arguments = f"({'C, ' * is_keyed}#, N)"

    def body() -> None:
        cipher_loop(w, context_lanes(w) if is_keyed else constant_lanes(w), _trips(w))
        w.line("return x;")

    call = define(w, head, body, may_inline=True) + arguments
    if w.chance(0.2):
        inner = f"return {call.replace('#', 'x + 1')} ^ x;"
        call = define(w, head, lambda: w.line(inner), is_leaf=False) + arguments
    return call


class _Session:
    """Puts contents on chip, and reads them after other work."""

    def __init__(self, w: Writer, calls: list[str]) -> None:
        self.w, self.calls = w, calls
        self.tag = literal(w.random.getrandbits(w.pick(31, 64, 64)) | 1, 64)
        self.size = w.pick(4, 4, 4, 2, 1)
        self.tables = w.pick([0], [0, 1, 2, 3], [w.between(0, 7)], [0, w.between(1, 7)])
        # Results that nothing needs before the tables are read, so that they may be put off.
        self.results: list[str] = []

    def _fill(self) -> None:
        with self.w.block("for (u32 i = 0; i < 256; i++)"):
            for table in self.tables:
                entry = f"(i + {table + 1}) * (u32){self.tag} ^ i >> 3"
                self.w.line(f"cx_ptlw(i, {entry}, {table}, {self.size}, 0);")

    def _call(self) -> None:
        call = self.w.pick(*self.calls).replace("#", self.w.pick("x", "X", "Y"))
        self.results.append(self.w.let(32, call))

    def _inline_cipher(self) -> None:
        cipher_loop(self.w, any_lanes(self.w), _trips(self.w))

    def _work(self, *, may_call: bool) -> None:
        """Perhaps a cipher."""
        if may_call and self.w.chance(0.6):
            self._call()
        elif self.w.chance(0.2 if may_call else 0.5):
            self._inline_cipher()

    def _read(self) -> None:
        w = self.w
        with w.block(w.pick("", "", "", "if (Y & 6)", "for (unsigned k = 0; k < N % 4; k++)")):
            for word in [*self.results, "x"]:
                table, byte = w.pick(*self.tables), w.between(0, 3)
                lookup = w.pick(
                    *[f"cx_ptlu({word}, 1, {self.size}, {byte}, {table})"] * 2,
                    f"cx_ptlus({word}, 1, {table}, {byte}, 0)",
                    f"cx_ptlux({word}, x, {1 << table})" if table < 4 else "x",
                )
                w.line(f"x = x * 3 + (u32){lookup};")
        self.results = []

    def _checked(self) -> None:
        with self.w.block(f"if (cx_ptlchk({self.tag}){self.w.pick('', ' != 0')})"):
            self._fill()
            self.w.line(f"cx_ptltag({self.tag});")

    def _tagged(self) -> None:
        self._fill()
        self._work(may_call=True)
        self.w.line(f"cx_ptltag({self.tag});")

    def write(self) -> None:
        w = self.w
        self._work(may_call=True)
        match w.between(0, 6):
            case 0:
                w.line("cx_ptlclr();")
                self._work(may_call=False)
                self._read()
            case 1:
                self._fill()
                self._work(may_call=True)
                self._read()
                w.line(f"x += cx_ptlchk({self.tag}) < 0;")
                w.line(w.pick("cx_ptlclr();", f"cx_ptltag({self.tag});"))
            case _:
                w.pick(self._checked, self._checked, self._tagged)()
                self._work(may_call=False)
                self._read()
                if w.chance(0.3):
                    w.line(f"x += cx_ptlchk({self.tag}) == 0;")


def subject(w: Writer, _shared: RoundTables) -> Calls:
    calls = [_pure_cipher(w) for _ in range(w.pick(1, 1, 2))]
    name = w.fresh(f"{w.name}_")
    with w.block(f"static {w.pick('NOINLINE', 'NOINLINE', '')} u64 {name}(PARAMETERS)"):
        w.line("u32 x = X;")
        for _ in range(w.pick(1, 1, 2)):
            with w.block(w.pick("", "", "", "for (unsigned pass = 0; pass <= X % 2; pass++)")):
                _Session(w, calls).write()
        w.line("return x;")
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("releaseTables();")
        w.line(f"return {name}(ARGUMENTS);")
    return 12, 255
