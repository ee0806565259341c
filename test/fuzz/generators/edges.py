"""Code whose data ends at an unmapped page, so that a load made early or wide faults."""

from .byte_access import load
from .ciphers import RoundTables
from .lookups import field
from .subjects import Calls
from .writer import Writer


class _KeyReader:
    """Reads keys in order, and before each that may be missing has a way to stop."""

    def __init__(self, w: Writer) -> None:
        self.w, self.step, self.group = w, w.pick(1, 1, 1, -1), w.pick(1, 1, 2, 3, 4)
        self.read = 0
        # It touches no memory, so only its not returning holds a load back.
        spin = w.declare(
            "static __attribute__((noinline)) u32 @(u32 stop) { if (stop) for (;;); return stop; }"
        )
        self.stop = w.pick("if (#) return s0;", "leaveIf(#);", f"{spin}(#);", f"{spin}(#);")
        self.spins = spin in self.stop

    def next(self) -> str:
        if self.read % self.group == 0:
            self.w.line(self.stop.replace("#", f"count <= {self.read}"))
        self.read += 1
        return self.w.let(32, f"key[{self.step * (self.read - 1)}]")


def _rounds(w: Writer, shared: RoundTables, keys: _KeyReader) -> None:
    """A Feistel network on two words, or an AES-like one on four."""
    tables = w.pick(shared.lanes, [f"C->Rows[{lane}]" for lane in range(4)])

    def mix(words: list[str]) -> str:
        indices = [field(w, word, 32, 8 * lane, 8) for lane, word in enumerate(words)]
        return w.join([f"{table}[{i}]" for table, i in zip(tables, indices, strict=True)], "^")

    if w.chance(0.5):
        key_first = w.chance(0.5)
        for source, target in [("s0", "s1"), ("s1", "s0")] * w.pick(1, 2, 6):
            key = keys.next()
            word = w.let(32, f"{source} ^ {key}") if key_first else source
            w.line(f"{target} ^= {mix([word] * 4)}{'' if key_first else f' ^ {key}'};")
        return
    for _ in range(w.pick(1, 3)):
        columns = []
        for column in range(4):
            entries = w.let(32, mix([f"s{(column + lane) % 4}" for lane in range(4)]))
            columns.append(w.let(32, f"{entries} ^ {keys.next()}"))
        w.line(" ".join(f"s{i} = {column};" for i, column in enumerate(columns)))


def _short_key_schedule(w: Writer, shared: RoundTables) -> Calls:
    keys, name, passes = _KeyReader(w), w.fresh(f"{w.name}_"), w.pick(1, 1, 4)
    parameters = "const struct Context *C, const u32 *key, unsigned count, u64 X"
    with w.block(f"static u64 {name}({parameters})"):
        w.line("u32 s0 = X, s1 = X >> 32, s2 = ~s0, s3 = s1 * 5;")
        with w.block(f"for (unsigned pass = 0; pass < {passes}; pass++)"):
            _rounds(w, shared, keys)
            w.line(f"key += {keys.step * keys.read}, count -= {keys.read};")
        w.line("return ((u64)s0 << 32 | s1) + s2 * 3 + s3;")
    needed = passes * keys.read
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        # Whole groups of each pass, so that the function reads only keys that exist.
        w.line(f"unsigned part = Y % {keys.read} / {keys.group} * {keys.group};")
        w.line(f"unsigned count = X % 8 ? {needed} : N % {passes} * {keys.read} + part;")
        w.line(f"const u32 *key = fence(0, C->Key, 4 * count, {int(keys.step > 0)});")
        first = "key" if keys.step > 0 else "key + count - 1"
        w.line(
            f"return attempt({name}, C, {first}, count, X, {int(keys.spins)} && count < {needed});"
        )
    return 200, 9


def _odd_bytes(w: Writer, _shared: RoundTables) -> Calls:
    """Words and blocks that stop short of a register's width, or may."""
    size, is_after = w.pick(2, 3, 4, 5, 6, 7, 8, 11, 12, 15, 16), w.pick(1, 1, 1, 0)
    optional, big_endian = w.pick(size, size, w.between(1, size - 1)), w.chance(0.5)
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line(f"unsigned size = X & 1 ? {size} : {optional};")
        w.line(f"const u8 *restrict in = fence(0, In, size, {is_after});")
        w.line(f"u8 *restrict out = fence(1, C->Bytes, size, {is_after});")
        w.line("u64 word = 0;")
        statement = w.pick("word |= (u64)in[#] << $;", "out[#] ^= in[#];", "out[#] = Y >> $;")
        for at in range(size):
            if at == optional:
                w.line(w.pick("if (!(X & 1)) goto done;", f"if (size == {at}) goto done;"))
            shift = 8 * ((size - 1 - at if big_endian else at) % 8)
            w.line(statement.replace("#", str(at)).replace("$", str(shift)))
        w.line("done:")
        w.line("for (unsigned i = 0; i < size; i++) Out[i] = out[i];")
        w.line("return word;")
    return 48, 1


def _exact_stream(w: Writer, _shared: RoundTables) -> Calls:
    """An RC4-like stream, or a chain of blocks, over buffers with no slack."""
    with w.block(f"u64 {w.name}(PARAMETERS)"):
        w.line("unsigned size = 16 * N + (Y & 7);")
        w.line("const u8 *in = fence(0, In, size, 1); u8 *out = fence(1, In, size, 1);")
        w.line("u32 x = C->I & 255, y = C->J & 255;")
        if w.chance(0.6):
            w.line(f'_Pragma("GCC unroll {w.pick(1, 4, 4, 8)}")')
            with w.block("for (unsigned i = 0; i < size; i++)"):
                w.line("x = (x + 1) & 255; u8 a = C->Bytes[x]; y = (y + a) & 255;")
                w.line("u8 b = C->Bytes[y]; C->Bytes[x] = b; C->Bytes[y] = a;")
                w.line("out[i] = in[i] ^ C->Bytes[(a + b) & 255];")
        else:
            # A near miss of the load may read one byte more.
            with w.block("for (unsigned i = size; i > 4; i -= 4, in += 4)"):
                w.line(f"x ^= {load(w, 'in', 32, big_endian=w.chance(0.5))};")
                entries = [f"C->Rows[{n}][{field(w, 'x', 32, 8 * n, 8)}]" for n in range(4)]
                w.line(f"x = {w.join(entries, '^')};")
        w.line("__builtin_memcpy(Out, out, size);")
        w.line("return (u64)x << 32 | y;")
    return 48, 255


def subject(w: Writer, shared: RoundTables) -> Calls:
    return w.pick(*[_short_key_schedule] * 5, _odd_bytes, _odd_bytes, _exact_stream)(w, shared)
