"""Writes programs that use Inputs/fuzz-machine.h, with a second file for callees."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from .writer import Writer

# Enough calls for some to be long after the driver has given up the tables, and the largest N.
CALLS = 32, 255


class MachineWriter(Writer):
    header = "fuzz-machine.h"

    def __init__(self, seed: int, number: int | None = None) -> None:
        super().__init__(seed, number)
        self._other: list[str] = []

    def texts(self) -> tuple[str, ...]:
        return *super().texts(), "\n".join([*self._other, ""])

    @contextmanager
    def in_other_file(self) -> Iterator[None]:
        own = self._declarations, self._lines
        self._declarations, self._lines = [], []
        yield
        self._other += [*self._declarations, *self._lines]
        self._declarations, self._lines = own


def define(
    w: Writer,
    head: str,
    body: Callable[[], None],
    *,
    may_inline: bool = False,
    is_leaf: bool = True,
) -> str:
    """Defines a function, with @ for its name in `head`, and returns the name.

    A leaf needs nothing of the first file, and so may go in the other.
    """
    assert isinstance(w, MachineWriter)
    name = w.fresh(f"{w.name}_")
    head = head.replace("@", name)
    is_far = is_leaf and w.chance(0.3)
    linkage = "" if is_far else w.pick("static ", "static ", "")
    inlining = "" if may_inline and w.chance(0.3) else "NOINLINE "
    w.line(f"{linkage}{head};")
    with w.in_other_file() if is_far else nullcontext(), w.block(f"{linkage}{inlining}{head}"):
        body()
    return name


def call_statement(w: Writer, function: str) -> str:
    """A statement that reaches `function`, which takes and returns nothing."""
    match w.between(0, 5):
        case 0:
            return f"CALL_IN_ASSEMBLY({function});"
        case 1:
            return w.declare(f"static void (*volatile @)(void) = {function};") + "();"
        case 2:
            return define(w, "void @(void)", lambda: w.line(f"{function}();")) + "();"
        case _:
            return f"{function}();"
