"""Constant tables in globals that hold more than integers, which may leave them no image."""

import struct
from collections.abc import Callable

from .ciphers import RoundTables
from .loops import Lanes, as_words, cipher_loop, constant_lanes, entry_width
from .subjects import Calls
from .writer import Writer, initialiser

# A member's declaration, with # for its name, and its initialiser. @ is the global itself.
_NEIGHBOURS = (
    ("const char *#", '"name"'),
    ("const void *#", "&@"),
    ("const void *#", "0"),
    ("void (*#)(void)", "migrate"),
    ("uintptr_t #", "(uintptr_t)&EdgeMask"),
    ("float #", "1.5f"),
    ("double #[2]", "{0.25, 3}"),
    ("union { u8 small; u64 large[2]; } #", "{7}"),
    ("struct { u8 small; _Alignas(16) u32 large; } #", "{1, 2}"),
    ("struct { u32 low : 3, high : 9; } #", "{5, 300}"),
    ("u8 #", "9"),
    ("u32 #[5]", "{1}"),
)


def _rows(w: Writer, entry: Callable[[], str]) -> str:
    """Four tables. Entries that are left out are zero."""
    rows = (",".join(entry() for _ in range(w.near(256, 200))) for _ in range(4))
    return "{" + ",".join(f"{{{row}}}" for row in rows) + "}"


def _record(w: Writer, members: list[tuple[str, str]], neighbours: int) -> str:
    """A global struct with `members` among others."""
    others = [w.pick(*_NEIGHBOURS) for _ in range(neighbours)]
    named = [(member.replace("#", w.fresh("m")), value) for member, value in others]
    declarations, values = zip(*w.shuffled(members + named), strict=True)
    storage = w.pick("static const", "static const", "const")
    return w.declare(
        f"{storage} struct {{ {'; '.join(declarations)}; }} @ = {{{','.join(values)}}};"
    )


def _beside_others(w: Writer) -> Lanes:
    width = entry_width(w)
    if w.chance(0.5):
        table = (f"u{width} t[4][256]", _rows(w, lambda: hex(w.random.getrandbits(width))))
        name = _record(w, [table], w.between(1, 3))
        return as_words([f"{name}.t[{lane}][#]" for lane in range(4)], width)
    tables = [(f"u{width} t{lane}[256]", initialiser(w.values(256, width))) for lane in range(4)]
    name = _record(w, tables, w.between(1, 3))
    return as_words([f"{name}.t{lane}[#]" for lane in range(4)], width)


def _in_a_union(w: Writer) -> Lanes:
    """The tables are initialised through another member: of floats, or a shorter one."""

    def real() -> str:
        bits = w.random.getrandbits(32) & ~(1 << 30) | 1 << 29
        return float(struct.unpack("<f", struct.pack("<I", bits))[0]).hex()

    first, values = w.pick(
        ("float f[4][256]", _rows(w, real)),
        ("u64 d[4][256]", _rows(w, lambda: hex(w.random.getrandbits(64)))),
        ("u32 w[4][256]", _rows(w, lambda: hex(w.random.getrandbits(32)))),
    )
    member = (f"union {{ {first}; u32 t[4][256]; u8 room[{w.pick(1, 9000)}]; }} u", f"{{{values}}}")
    name = _record(w, [member], w.between(0, 1))
    return [f"{name}.u.t[{lane}][#]" for lane in range(4)]


def _in_records(w: Writer) -> Lanes:
    """Each entry has its own neighbour."""
    width = entry_width(w)
    other, value = w.pick(("const char *o", '"x"'), ("float o", "2"), ("u8 o", "1"), ("u64 o", "3"))
    rows = _rows(w, lambda: f"{{{w.random.getrandbits(width):#x},{value}}}")
    name = w.declare(f"static const struct {{ u{width} v; {other}; }} @[4][256] = {rows};")
    return as_words([f"{name}[{lane}][#].v" for lane in range(4)], width)


def _of_addresses(w: Writer) -> Lanes:
    """Entries that the linker fills in. Their distance from the base is the same everywhere."""
    base = w.declare("static u8 @[65536];")
    rows = _rows(w, lambda: f"(uintptr_t)({base} + {w.between(0, 65535)})")
    name = w.declare(f"static const uintptr_t @[4][256] = {rows};")
    return as_words([f"({name}[{lane}][#] - (uintptr_t){base})" for lane in range(4)], 16)


def _partly_integers(w: Writer) -> Lanes:
    """After the 64 entries that EdgeMask leaves in use comes anything, and then padding."""
    other, value = w.pick(*_NEIGHBOURS)
    row = f"union {{ struct {{ u32 low[64]; {other.replace('#', 'm')}; }} s; u32 t[256]; }}"
    rows = ",".join(f"{{{{{initialiser(w.values(64, 32))}, {value}}}}}" for _ in range(4))
    name = w.declare(f"static const {row} @[4] = {{{rows}}};")
    return [f"{name}[{lane}].t[#]" for lane in range(4)]


def subject(w: Writer, _shared: RoundTables) -> Calls:
    source = w.pick(
        *[_beside_others, _partly_integers] * 3, _in_a_union, _in_records, _of_addresses
    )
    mask = "mask" if source is _partly_integers else ""
    with w.exactly(source is _of_addresses):
        lanes = list(source(w))
    if w.chance(0.2):
        lanes[w.between(0, 3)] = constant_lanes(w)[0]
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("u32 x = X, mask = EdgeMask;")
        for _ in range(w.pick(1, 1, 2)):
            trips, feed = w.pick("N", "N", "1", "N % 4"), w.pick("i", "C->Key[i % 96]")
            cipher_loop(w, lanes, trips, feed, mask=mask)
        w.line("return x;")
    return 48, 255
