"""Reads at secret addresses in tables of known size, all of which must be cured."""

from ..writer import initialiser
from .writer import Family, SecretWriter

_ENTRIES = (("u", 8), ("u", 8), ("s", 8), ("u", 16), ("s", 16), ("u", 32), ("s", 32), ("u", 64))
# Mostly short, since each entry costs time to compile and to trace.
_LENGTHS = (2, 3, 4, 5, 7, 8, 9, 12, 16, 16, 16, 17, 24, 32, 33, 64, 64, 80, 100, 256, 257, 512)
_HIDE = 'static long @(long x) { __asm__("" : "+r"(x)); return x; }'


def _entry(w: SecretWriter) -> tuple[str, int]:
    sign, width = w.pick(*_ENTRIES)
    return f"{sign}{width}", width


def index(w: SecretWriter, length: int, bounded: bool = True) -> str:
    """A secret below `length`. Unless it is `bounded`, the compiler may be unable to tell."""
    secret, mask = w.secret(w.pick(16, 32, 32, 64)), (1 << length.bit_length() - 1) - 1
    low = w.pick(mask, mask, mask >> 1 or mask)
    forms = [
        f"{secret} & {mask}",
        f"{secret} >> {w.between(1, 6)} & {mask}",
        f"({secret} & {low}) + {w.between(0, length - 1 - low)}",
        f"{length - 1} - ({secret} & {low})",
        f"{secret} & {w.between(1, mask)}",
        f"({secret} & {mask}) ^ {w.between(0, mask)}",
        f"({secret} & {mask}) | {w.between(0, mask)}",
        f"({secret} & {mask >> 1}) << 1 | ({secret} >> 7 & 1)",
        f"({secret} & {low >> 1}) + ({secret} >> 8 & {low + 1 >> 1})",
        f"{secret} % {length}",
        f"{secret} > {length - 1} ? {length - 1} : {secret}",
        f"{w.condition()} * {length - 1}",
    ]
    if not bounded:
        forms += [f"(u32)(u16){secret} * {length} >> 16", *[f"hide({secret} % {length})"] * 3]
    form = w.pick(*forms)
    if form.startswith("hide"):
        form = form.replace("hide", w.declare(_HIDE))
    name = w.fresh("i")
    w.line(f"{w.pick('int', 'unsigned', 'long', 'long', 'u16')} {name} = {form};")
    return name


def _global(w: SecretWriter, declarator: str, entries: str) -> str:
    """An object of any linkage, with @ for its name in `declarator`."""
    match w.pick("static const", "static const", "static const", "const", "", "extern"):
        case "extern":
            declarator = f"{w.pick('const ', '')}{declarator}"
            return w.declare_elsewhere(f"extern {declarator};", f"{declarator} = {entries};")
        case storage:
            return w.table(storage, declarator, entries)


def _array(w: SecretWriter, kind: str, width: int, length: int) -> str:
    """An array that is, or is part of, an object of known size."""
    entries = initialiser(w.values(length, width))
    name = w.fresh("local")
    match w.between(0, 9):
        case 0 if length <= 64:
            w.line(f"{kind} {name}[{length}];")
            w.line(f"for (int i = 0; i < {length}; i++) {name}[i] = C->Longs[i] + i * X;")
            return name
        case 1 if length <= 64:
            w.line(f"{kind} {name}[{length}] = {entries};")
            w.line(f"{name}[{w.between(0, length - 1)}] ^= Y;")
            return name
        case 2:
            name = w.table(w.pick("static", "", "static __thread"), f"{kind} @[{length}]", entries)
            w.line(f"{name}[{w.between(0, length - 1)}] += X;")
            return name
        case 3:
            before = w.pick("u8 before", "u16 before", "u64 before", "const char *before")
            packed = w.pick("", "", "__attribute__((packed))")
            members = f"struct {packed} {{ {before}; {kind} t[{length}]; u8 after; }} @"
            return w.table(w.pick("static const", ""), members, f"{{0, {entries}, 9}}") + ".t"
    return _global(w, f"{kind} @[{length}]", entries)


def lookup(w: SecretWriter) -> None:
    (kind, width), length = _entry(w), w.pick(*_LENGTHS)
    table = _array(w, kind, width, length)
    for _ in range(w.pick(1, 1, 2)):
        i, middle = index(w, length, bounded=False), length // 2
        reads = [f"{table}[{i}]"]
        # A pointer into a packed struct would be misaligned.
        if not table.endswith(".t"):
            reads += [f"({table} + {middle})[(int){i} - {middle}]"]
            reads += [f"*({table} + {length} - 1 - {i})"]
        w.consume(w.let(64, w.pick(*reads)), w.pick(width, 64))


def grid(w: SecretWriter) -> None:
    (kind, width), rows, columns = _entry(w), w.pick(2, 3, 4, 8, 16), w.pick(2, 3, 4, 5, 16)
    entries = initialiser(w.values(rows * columns, width))
    table = _global(w, f"{kind} @[{rows}][{columns}]", entries)
    row, column = index(w, rows, bounded=False), index(w, columns, bounded=False)
    match w.between(0, 4):
        case 0:
            row = str(w.between(0, rows - 1))
        case 1:
            column = str(w.between(0, columns - 1))
        case 2:
            count = w.let(32, w.pick(str(columns), f"cx_public(N) % {columns}"))
            with w.block(f"for (unsigned i = 0; i < {count}; i++)"):
                w.line(f"Out[i] ^= {table}[{row}][i];")
            return
    w.consume(f"{table}[{row}][{column}]", width)


def chain(w: SecretWriter) -> None:
    """Each entry indexes the next table. There may be more of them than the chip holds."""
    length = w.pick(4, 16, 16, 64)
    at = index(w, length)
    for _ in range(w.pick(2, 2, 3, 10)):
        entries = initialiser([w.between(0, length - 1) for _ in range(length)])
        table = w.table("static const", f"u{w.pick(8, 16, 32)} @[{length}]", entries)
        at = w.let(32, f"{table}[{at}] ^ {w.pick('0', f'({w.secret(32)} & {length - 1})')}")
    w.consume(at, 32)


def either_table(w: SecretWriter) -> None:
    """The tables may differ in length and storage, and be entered anywhere, even at their ends."""
    (kind, width), used = _entry(w), w.pick(2, 4, 16, 32)
    from_end, pointer = w.chance(0.3), w.fresh("p")
    for number in range(w.pick(2, 2, 2, 3, 4)):
        extra = w.pick(0, 0, 1, 5)
        table = _global(w, f"{kind} @[{used + extra}]", initialiser(w.values(used + extra, width)))
        start = f"{table} + {w.between(0, extra) + used * from_end}"
        if number:
            w.line(f"{pointer} = {w.condition()} ? {start} : {pointer};")
        else:
            w.line(f"const {kind} *{pointer} = {start};")
    i = w.pick(index(w, used), index(w, used), "1")
    w.consume(f"{pointer}[-1 - (int){i}]" if from_end else f"{pointer}[{i}]", width)


def records(w: SecretWriter) -> None:
    length = w.pick(2, 3, 4, 8, 16)
    members = [(w.pick(8, 16, 32, 64), w.pick(1, 1, 1, 3, 4)) for _ in range(w.between(1, 4))]
    fields = " ".join(f"u{width} m{n}[{count}];" for n, (width, count) in enumerate(members))
    definition = f"struct {w.pick('', '', '__attribute__((packed))')} @ {{ {fields} }};"
    record = f"struct {w.declare_elsewhere(definition, definition)}"
    rows = (
        "{" + ",".join(initialiser(w.values(count, width)) for width, count in members) + "}"
        for _ in range(length)
    )
    table = _global(w, f"{record} @[{length}]", "{" + ",".join(rows) + "}")
    chosen = f"{table}[{index(w, length, bounded=False)}]"
    if w.chance(0.6):
        copy = w.pick(w.fresh("copy"), w.declare(f"{record} @;"))
        w.line(f"{record if copy.startswith('copy') else ''} {copy} = {chosen};")
        chosen = copy
    for number, (width, count) in w.shuffled(list(enumerate(members)))[: w.between(1, 3)]:
        w.consume(f"{chosen}.m{number}[{w.pick('0', str(count - 1))}]", width)


def punned(w: SecretWriter) -> None:
    """Entries that overlap, straddle the array's own, or are no integers."""
    (kind, width), length = _entry(w), w.pick(20, 24, 33)
    table = _global(w, f"{kind} @[{length}]", initialiser(w.values(length, width)))
    size, step = w.pick(2, 3, 4, 8, 16), w.pick(1, 1, 2, 3, 4)
    count = (length * width // 8 - size) // step + 1
    read = w.let(128, "0")
    w.line(f"memcpy(&{read}, (const u8 *){table} + {step} * {index(w, count)}, {size});")
    w.use(read, 128)


def other_numbers(w: SecretWriter) -> None:
    length = w.pick(2, 5, 16)
    kind, width, entry = w.pick(
        ("u128", 128, "(u128){0}u << 70 | {0}u"), ("float", 32, "{}"), ("double", 64, "{}")
    )
    entries = ",".join(map(entry.format, w.values(length, 60)))
    table, name = _global(w, f"{kind} @[{length}]", f"{{{entries}}}"), w.fresh("number")
    w.line(f"{kind} {name} = {table}[{index(w, length)}];")
    bits = w.let(width, "0")
    w.line(f"memcpy(&{bits}, &{name}, sizeof {name});")
    w.use(bits, width)


def in_context(w: SecretWriter) -> None:
    table, width, length = w.pick(
        *[("C->Bytes", 8, 256), ("C->Narrow", 32, 16), ("C->Key", 32, 96)] * 2,
        *[("C->Halves", 16, 256), (f"C->Rows[{w.between(0, 3)}]", 32, 256), ("C->Longs", 64, 256)],
    )
    mask = w.pick(*(mask for mask in (3, 15, 15, 0x15, 63, 0xDF, 255) if mask < length))
    offset = w.pick(0, 0, w.between(0, length - 1 - mask))
    w.consume(f"{table}[({w.secret(32)} & {mask}) + {offset}]", width)


def partly_filled(w: SecretWriter) -> None:
    """The entries that are never written must not spoil the one that is read."""
    (kind, width), length, name = _entry(w), w.pick(8, 16, 20), w.fresh("local")
    w.line(f"{kind} {name}[{length}];")
    w.line(f"for (int i = 0; i < {length}; i += 3) {name}[i] = C->Longs[i];")
    w.consume(f"{name}[{index(w, length)} / 3 * 3]", width)


def in_loop(w: SecretWriter) -> None:
    """A substitution, which a vectoriser would gather; it may rewrite its own table."""
    (kind, width), length = _entry(w), w.pick(4, 16, 16, 64, 256)
    is_written = w.chance(0.3)
    entries = initialiser(w.values(length, width))
    declarator = f"{kind} @[{length}]"
    table = (
        w.table("static", declarator, entries) if is_written else _global(w, declarator, entries)
    )
    state = w.let(32, w.secret(32))
    with w.block(f"for (unsigned i = 0; i < {w.pick('N', '2 * N', '4', '8')}; i++)"):
        w.line(
            w.pick(
                f"Out[i] = {table}[In[i] & {length - 1}];",
                f"{state} = {state} >> 3 ^ {table}[({state} ^ In[i]) & {length - 1}];",
                f"if (i & 1) {state} += {table}[In[i] % {length}];",
            )
        )
        if is_written:
            w.line(f"{table}[i & {length - 1}] ^= {state};")
    w.consume(state, 32)


def scan_by_hand(w: SecretWriter) -> None:
    """The optimiser must not see through this, and read only the entry that is wanted."""
    length = w.pick(4, 16, 40)
    wanted, found = index(w, length), w.let(32, "0")
    mask = w.pick(f"-(u32)(i == {wanted})", f"((u64)(u32)(i ^ {wanted}) - 1) >> 32")
    w.line(f"for (unsigned i = 0; i < {length}; i++) {found} |= Words[i] & {mask};")
    w.consume(found, 32)


FAMILIES: tuple[Family, ...] = (
    *(lookup, lookup, lookup, lookup, grid, grid, chain, either_table, records, punned),
    *(other_numbers, in_context, in_context, partly_filled, in_loop, scan_by_hand),
)
