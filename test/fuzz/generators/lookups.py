"""Table lookups: every way to hold a table, and to spell its index."""

from dataclasses import dataclass

from .permutations import linear_chain
from .writer import Writer, initialiser, literal, ones, promoted


@dataclass(frozen=True)
class Table:
    # An entry, with # for its index.
    pattern: str
    width: int
    bits: int
    writable: bool = False

    def at(self, index: str) -> str:
        return self.pattern.replace("#", index)


def field(w: Writer, word: str, width: int, shift: int, bits: int) -> str:
    """Bits [shift, shift + bits) of `word`, or something like them that is below 2**bits."""
    mask = w.near(ones(bits), ones(bits) >> 1, ones(bits) - 1, ones(bits) ^ 4)
    shift = w.near_count(shift, width)
    spellings = [f"{word} >> {shift} & {mask}", f"(u32)((s{width}){word} >> {shift}) & {mask}"]
    if shift + bits <= width:
        spellings += [
            f"({word} & {literal(mask << shift, max(width, 32))}) >> {shift}",
            f"(u{width})({promoted(word, width)} << {width - shift - bits}) >> {width - bits}",
            f"{word} / {literal(1 << shift, width)} % {1 << bits}",
        ]
    if bits == 8:
        spellings += [f"(u8)({word} >> {shift})"] * 2
    if shift + bits >= width:
        spellings += [f"{word} >> {shift}"] * 3
    index = f"({w.pick(*spellings)})"
    return w.near(index, f"({index} ^ 1)", f"({index} | 2)", f"({ones(bits)} - {index})")


def _global_table(w: Writer, bits: int) -> Table:
    width = w.pick(8, 16, 32, 32, 32, 64) if bits < 10 else w.pick(8, 16, 32)
    kind, count = f"{w.pick('u', 'u', 'u', 's')}{width}", 1 << bits
    storage = w.pick(
        *["static const"] * 6,
        *("const", "static", "", "static volatile", "static _Thread_local"),
        "__attribute__((weak)) const",
        "static const __attribute__((aligned(1024)))",
        "__attribute__((aligned(1024)))",
    )
    writable = "const" not in storage

    def entries(number: int) -> str:
        return initialiser(w.values(number, width))

    match w.between(0, 9) if bits < 10 else 9:
        case 0:
            rows = ",".join(entries(count) for _ in range(2))
            name = w.table(storage, f"{kind} @[2][{count}]", f"{{{rows}}}")
            pattern = f"{name}[{w.pick('0', '1', 'N & 1', w.variable(32) + ' >> 31')}][#]"
        case 1:
            start = w.pick(1, 3, count, 256)
            name = w.table(storage, f"{kind} @[]", entries(start + count))
            row = w.pick(str(start), f"(N & 1) * {start}")
            pattern = w.pick(f"{name}[{row} + #]", f"({name} + {row})[#]")
        case 2:
            stride = w.pick(2, 2, 3, 4)
            name = w.table(storage, f"{kind} @[]", entries(stride * count))
            pattern = f"{name}[{stride} * # + {w.between(0, stride - 1)}]"
        case 3:
            members = f"u8 pad[{w.between(1, 4)}]; {kind} t[{count}];"
            layout = f"struct __attribute__((packed)) {{ {members} }}"
            pattern = w.declare(f"{storage} {layout} @ = {{{{1}}, {entries(count)}}};") + ".t[#]"
        case 4:
            one, other = (w.table(storage, f"{kind} @[]", entries(count)) for _ in "ab")
            pattern = f"({w.variable(32)} & 4 ? {one} : {other})[#]"
        case 5:
            name = w.table(storage, f"{kind} @[]", entries(count))
            qualifier = "volatile" if "volatile" in storage else ""
            pattern = f"(*({qualifier} {kind} *)((char *){name} + # * {width // 8}))"
        case _:
            pattern = w.table(storage, f"{kind} @[]", entries(count)) + "[#]"
    return Table(pattern, width, bits, writable)


def context_table(w: Writer) -> Table:
    pattern, width, bits = w.pick(
        (f"C->Rows[{w.between(0, 3)}][#]", 32, 8),
        (f"C->Rows[{w.pick('N & 3', 'X & 1')}][#]", 32, 8),
        (f"C->Flat[{w.pick(0, 1, 256, 512, 768)} + #]", 32, 8),
        (f"C->Flat[{w.pick(0, 512)} + #]", 32, 9),
        ("C->Flat[#]", 32, 10),
        ("C->Key[#]", 32, 6),
        ("C->Bytes[#]", 8, 8),
        ("C->Halves[#]", 16, 8),
        ("C->Longs[#]", 64, 8),
        ("Words[#]", 32, 8),
    )
    return Table(pattern, width, bits, writable=True)


def _stack_table(w: Writer) -> Table:
    name, bits = w.fresh("local"), w.pick(4, 6, 8)
    w.line(f"u32 {name}[{1 << bits}];")
    w.line(f"for (u32 k = 0; k < {1 << bits}; k++) {name}[k] = (k + w0) * 0x9e3779b1u;")
    return Table(f"{name}[#]", 32, bits, writable=True)


def _any_table(w: Writer) -> Table:
    if w.chance(0.05):
        return _stack_table(w)
    if w.chance(0.4):
        return context_table(w)
    return _global_table(w, w.pick(4, 5, 6, 7, 9, *[8] * 10, w.pick(9, 10, 12)))


def adjusted(w: Writer, entry: str) -> str:
    """A 32-bit entry after operations with constants, which a table's image can take in."""
    for _ in range(w.between(1, 3)):
        entry = w.pick(
            f"((u32){entry} {w.pick(*'&|^+*')} {w.constant(32)})",
            f"((u32){entry} {w.pick('<<', '>>')} {w.between(1, 31)})",
            f"(u32)((s32){entry} >> {w.between(1, 31)})",
            f"(u32)({w.pick('s8', 'u8', 's16', 'u16')}){entry}",
            f"__builtin_bswap32({entry})",
        )
    return entry


def _read(w: Writer, table: Table, index: str) -> str:
    """The entry or a part of it, extended to 64 bits as its type says."""
    entry = table.at(index)
    shift = 8 * w.between(0, table.width // 8 - 1)
    part = w.pick(f"(u8)({entry} >> {shift})", f"{entry} & {literal(255 << shift, table.width)}")
    return f"(u64)({w.pick(entry, entry, entry, entry, part, adjusted(w, entry))})"


def _use(w: Writer, tables: list[Table]) -> None:
    word, width = linear_chain(w) if w.chance(0.2) else (w.operand(size := w.width()), size)
    first, entries = w.pick(0, 0, 0, w.between(0, 7)), []
    for byte in w.shuffled(range(width // 8))[: w.between(1, 8)]:
        table = w.pick(*tables)
        index = field(w, word, width, w.pick(0, *[8 * byte + first] * 7), table.bits)
        entries.append(w.let(64, _read(w, table, index)))
        if table.writable and w.chance(0.15):
            place = w.pick(index, field(w, w.variable(32), 32, 0, table.bits))
            w.line(f"{table.at(place)} = {w.variable(table.width)};")
    w.consume(w.join(entries, w.pick("^", "^", "+")), w.pick(tables[0].width, 32, 64))


def lookup(w: Writer) -> None:
    _use(w, [_any_table(w) for _ in range(w.pick(1, 1, 2, 3))])


def lookup_loop(w: Writer) -> None:
    """Enough lookups in a writable table to pay for a sync, with a store close by."""
    table = context_table(w)
    with w.block(f"for (unsigned pass = 0; pass < {w.pick('2', 'N % 3')}; pass++)"):
        with w.block(f"for (unsigned k = 0; k < {w.pick('N', '4 * N + 1', '11')}; k++)"):
            word = w.variable(32)
            entries = [table.at(field(w, word, 32, at, table.bits)) for at in (0, 8, 16, 24)]
            w.line(f"{word} += {w.join([f'(u32){entry}' for entry in entries], '^')} + k;")
            if w.chance(0.25):
                place = table.at(field(w, word, 32, 8, table.bits))
                w.line(w.pick(f"{place} += k;", "Words[k & 255] = w1;", "Out[k & 63] ^= w1;"))
        w.line(f"{table.at(field(w, word, 32, 0, table.bits))} ^= w2;")


def short_tables(w: Writer) -> None:
    """Fields of one word in tables of fewer than 256 entries, as in DES."""
    bits, first, word = w.pick(5, 6, 6, 7), w.between(0, 2), w.operand(32)
    rows = [initialiser(w.values(1 << bits, 32)) for _ in range(w.between(2, 4))]
    if w.chance(0.5):
        name = w.table("static const", f"u32 @[][{1 << bits}]", f"{{{','.join(rows)}}}")
        tables = [f"{name}[{row}]" for row in range(len(rows))]
    else:
        tables = [w.table("static const", "u32 @[]", row) for row in rows]
    entries = [
        f"{table}[{field(w, word, 32, 8 * byte + first, w.near(bits, bits - 1))}]"
        for byte, table in enumerate(tables)
    ]
    w.consume(w.join(entries), 32)


def edge_table(w: Writer) -> None:
    """Byte indices into a table of which only the 64 entries in use exist."""
    with w.block(f"for (unsigned k = 0; k < {w.pick('1', 'N', 'N * N * N')}; k++)"):
        word = w.let(32, "w3 & EdgeMask")
        table = w.pick("Edge->Entries", "((const u32 *)Edge + 1)")
        w.line(f"w3 += {w.join([f'{table}[{word} >> {at} & 255]' for at in (0, 8, 16, 24)], '^')};")


def absent_table(w: Writer) -> None:
    """A loop whose table does not exist unless the lookups run."""
    context = w.fresh("maybe")
    w.line(f"const struct Context *{context} = X & 8 ? C : Absent;")
    with w.block("for (unsigned k = 0; k < N * N * N; k++)"):
        entries = [f"{context}->Rows[{byte}][w2 >> {8 * byte} & 255]" for byte in range(4)]
        w.line(f"if ((uintptr_t){context} > (w2 & 1)) w2 ^= {w.join(entries, '^')};")
        w.line("w2 = w2 * 5 + k;")


IDIOMS = (*[lookup] * 6, lookup_loop, short_tables, edge_table, absent_table)
