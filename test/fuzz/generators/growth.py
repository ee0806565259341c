"""Tables that may be aligned, among constants that the linker keeps in the same section."""

from .ciphers import RoundTables
from .lookups import field
from .subjects import Calls
from .writer import Writer, initialiser


def _constant(w: Writer, storage: str, width: int, size: int, *, is_string: bool) -> str:
    """An array of `size` bytes. One that ends in its only zero goes among the strings."""
    values = [value | 1 for value in w.values(8 * size // width, width)]
    values[-1] *= not is_string
    return w.table(storage, f"u{width} @[{len(values)}]", initialiser(values))


def subject(w: Writer, _shared: RoundTables) -> Calls:
    # Constants of 8, 16 and 32 bytes are mergeable.
    bits, is_string = w.pick(1, 2, 2, 3, 3, 4, 6, 8), w.chance(0.15)
    storage, size = w.pick(*["static const"] * 5, "const", ""), 4 << bits
    tables = [
        _constant(w, storage, 32, size, is_string=is_string) for _ in range(w.pick(1, 1, 2, 4, 12))
    ]
    width = 32 if is_string else w.pick(8, 16)
    neighbours = [
        _constant(w, storage, width, min(size, 64), is_string=is_string)
        for _ in range(w.pick(0, 12, 48, 48))
    ]
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 x = X;")
        trips = w.pick("1", "N")
        with w.exactly(bits < 3), w.block(f"for (unsigned i = 0; i < {trips}; i++)"):
            for table in tables:
                indices = [field(w, "x", 32, 8 * byte, bits) for byte in w.shuffled(range(4))[:2]]
                w.line(f"x = x * 3 + {w.join([f'{table}[{index}]' for index in indices], '^')};")
        # An index that is no field of a word, so that these are not lookups.
        w.line("unsigned long at = EdgeMask - 0x3f3f3f3f;")
        for name in neighbours:
            w.line(f"x = x * 3 + {name}[at];")
        w.line("return x;")
    return 16, 9
