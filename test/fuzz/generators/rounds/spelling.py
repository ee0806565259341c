"""The choices that all parts of one cipher share, and the C that they have in common.

Parts return C as text. Rows, columns and words are named by C expressions, so the same text serves
in a loop and in straight-line code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..writer import Writer, initialiser

NEAR_MISSES = ("entry", "coefficient", "wire", "writable table", "replaced helper")
ODDITIES = (
    *("escape", "escape", "call", "store", "store", "load", "early return", "address"),
    *("repeated test", "short loop", "uninitialised", "partial output", "volatile", "noinline"),
    *("other keys", "key schedule", "key schedule", "two blocks", "two blocks"),
    *("direction flag", "direction flag"),
)
_LINKAGES = (
    *["static"] * 3,
    "static inline",
    "static inline __attribute__((always_inline))",
    "",
    "",
)


@dataclass(frozen=True)
class Core:
    """Statements that take `in` to `out` under `key`, in so many `rounds`, and may add to `sum`."""

    cipher: str
    text: str
    # The values that `rounds` may have.
    counts: Sequence[int]
    # A C expression in `rounds`.
    key_bytes: str
    block_bytes: int


class BlockWriter(Writer):
    header = "fuzz-blocks.h"


class Spelling:
    def __init__(self, w: Writer, *, is_for_chip: bool = False) -> None:
        """The on-chip tables serve states of bytes, with any S-box."""
        self.w, self.is_for_chip = w, is_for_chip
        # One flaw at most, which leaves all the rest to be recognised.
        self.flaw = w.pick(*NEAR_MISSES, *NEAR_MISSES[:3]) if w.chance(0.25) else ""
        self.oddities = {w.pick(*ODDITIES) for _ in range(w.pick(0, 0, 0, 1, 1, 2))}
        if is_for_chip and w.chance(0.15):
            self.oddities.add("call")
        self.key_alignment = self.data_alignment = 1
        # The choices that tell most about the code, for a comment above it.
        self.traits: list[str] = []
        # What the caller does before each call.
        self.preparations: list[str] = []
        self._looping = w.pick(0, 0.5, 1, 1)
        self._declared: dict[str, str] = {}

    def choose(self, *choices: str) -> str:
        self.traits.append(self.w.pick(*choices))
        return self.traits[-1]

    def has(self, oddity: str, probability: float = 1) -> bool:
        return oddity in self.oddities and self.w.chance(probability)

    def slips(self, flaw: str) -> bool:
        """Whether to make the cipher's flaw here."""
        return self.flaw == flaw and self.w.chance(0.7)

    def slip(self, flaw: str, *places: str) -> str:
        """A C expression that is 1 for one value of `places`, if the cipher has that flaw."""
        if not self.slips(flaw):
            return "0"
        return f"({' && '.join(f'({place}) == {self.w.between(0, 3)}' for place in places)})"

    def declare(self, template: str) -> str:
        """As Writer.declare, but only once for the same text."""
        if template not in self._declared:
            self._declared[template] = self.w.declare(template)
        return self._declared[template]

    def function(self, signature: str, body: str) -> str:
        """A helper, with @ for its name in `signature`."""
        text = f"{signature} {{\n{body}\n}}"
        if text not in self._declared:
            linkage = self.w.pick(*_LINKAGES)
            if self.has("noinline", 0.3):
                linkage = "static __attribute__((noinline))"
            self._declared[text] = self.w.declare(f"{linkage} {text}")
        return self._declared[text]

    def table(self, width: int, entries: Sequence[int], shape: str = "[]") -> str:
        """The same entries give the same table, flaws and all."""
        w, key = self.w, f"{width} {shape} {entries}"
        if key in self._declared:
            return self._declared[key]
        entries, storage = list(entries), w.pick(*["static const"] * 4, "const", "static")
        if self.slips("entry"):
            at = w.pick(0, len(entries) - 1, *[w.between(0, len(entries) - 1)] * 2)
            entries[at] ^= 1 << w.between(0, min(width, 32) - 1)
        if self.has("volatile", 0.15):
            storage = "static const volatile"
        is_written = self.slips("writable table")
        if is_written:
            storage = w.pick("static", "")
        name = self._declared[key] = w.table(storage, f"u{width} @{shape}", initialiser(entries))
        if is_written:
            self.preparations.append(f"((u{width} *){name})[X % {len(entries)}] ^= 1;")
        return name

    def each(self, count: int, body: Callable[[str], str]) -> str:
        """`body` for each number below `count`, as a loop or written out."""
        if not self.w.chance(self._looping):
            return "\n".join(f"{{ {body(str(n))} }}" for n in range(count))
        i, kind = self.w.fresh("i"), self.w.pick("int", "unsigned", "u8", "size_t")
        return f"for ({kind} {i} = 0; {i} < {count}; {i}++) {{ {body(i)} }}"

    def each_byte(self, body: Callable[[str, str], str]) -> str:
        """`body` for each column and row."""
        match self.w.between(0, 2):
            case 0:
                return self.each(16, lambda i: body(f"({i} / 4)", f"({i} % 4)"))
            case 1:
                return self.each(4, lambda c: self.each(4, lambda r: body(c, r)))
            case _:
                return self.each(4, lambda r: self.each(4, lambda c: body(c, r)))

    def join(self, parts: Sequence[str], operator: str = "") -> str:
        with self.w.exactly(True):
            return self.w.join([f"({part})" for part in self.w.shuffled(parts)], operator)

    def rotl(self, word: str, amount: str | int) -> str:
        body = self.w.pick(
            "return x << (n & 31) | x >> (-n & 31);",
            "return n % 32 ? x << n % 32 ^ x >> (32 - n % 32) : x;",
            "return ((u64)x << 32 | x) >> (32 - n % 32);",
        )
        return f"{self.function('u32 @(u32 x, unsigned n)', body)}({word}, {amount})"

    def byte(self, word: str, shift: str | int) -> str:
        return self.w.pick(
            f"(({word}) >> ({shift}) & 255)",
            f"(u8)(({word}) >> ({shift}))",
            f"((u32)({word}) << (24 - ({shift})) >> 24)",
            f"((({word}) & 0xffu << ({shift})) >> ({shift}))",
        )

    def access(self, *, big_endian: bool, is_key: bool = False) -> "Access":
        style = self.w.pick("bytes", "bytes", "Word", "AlignedWord", *["AlignedWord"] * 2 * is_key)
        if style == "AlignedWord" and is_key:
            self.key_alignment = 4
        elif style == "AlignedWord":
            self.data_alignment = 4
        return Access(self, style, big_endian, "volatile " * self.has("volatile", 0.3))

    def start(self, text: str) -> str:
        """`text` fills the state, which the compiler may be unable to tell."""
        return f"if (blocks) {{ {text} }}" if self.has("uninitialised") else text

    def interruption(self, part: str) -> str:
        """What an odd cipher does between two steps, with a `part` of its state."""
        w = self.w
        value = w.pick(f"(u32){part}", self.byte(f"(u32){part}", w.pick(0, 0, 8, 24)))
        place = w.pick(*[str(w.pick(0, 15, w.between(0, 15)))] * 3, f"{value} % 16")
        buffer = w.pick("out", "out", "((u8 *)in)", "((u8 *)first_key)")
        statements = {
            "escape": f"sum = sum * 3 + {value};",
            "call": "sum += touchBuffers();",
            "store": w.pick("", "", f"if ({value} & 1) ") + f"{buffer}[{place}] ^= {value} + 1;",
            "load": f"sum = sum * 3 + {buffer}[{place}];",
            "repeated test": f"if (*first_key & 1) sum = sum / 3 + {value};",
            "short loop": "for (unsigned n = 0; n < (rounds + blocks) % 16; n++) sum += in[n];",
            # The two are the same, so that the result is too in every build.
            "address": f"{part} ^= (u8)(uintptr_t)Subjects; {part} ^= (u8)hiddenAddress();",
            "early return": f"if ({value} % 16 == 0) return sum + 1;",
        }
        return "".join(text for oddity, text in statements.items() if self.has(oddity, 0.3))


class Access:
    """One way to read and write the 32-bit words of a buffer."""

    def __init__(self, spelling: Spelling, style: str, big_endian: bool, qualifier: str) -> None:
        self._spelling, self._style, self._qualifier = spelling, style, qualifier
        self._shifts = (24, 16, 8, 0) if big_endian else (0, 8, 16, 24)
        self._swap = "__builtin_bswap32" * big_endian

    def _at(self, pointer: str, word: str, byte: int = 0) -> str:
        if self._style == "bytes":
            return f"(({self._qualifier}u8 *)({pointer}))[4 * ({word}) + {byte}]"
        return f"(({self._qualifier}{self._style} *)({pointer}))[{word}]"

    def load(self, pointer: str, word: str) -> str:
        if self._style != "bytes":
            return f"{self._swap}({self._at(pointer, word)})"
        return self._spelling.join(
            [f"(u32){self._at(pointer, word, n)} << {by}" for n, by in enumerate(self._shifts)]
        )

    def store(self, pointer: str, word: str, value: str) -> str:
        if self._style != "bytes":
            return f"{self._at(pointer, word)} = {self._swap}((u32)({value}));"
        stores = (f"{self._at(pointer, word, n)} = v >> {by};" for n, by in enumerate(self._shifts))
        return f"{{ u32 v = {value}; {' '.join(stores)} }}"
