"""Products with constants in AES's field, on one byte or on each byte of a word."""

from definitions import gf_mul, gf_powers

from .spelling import Spelling

# With # for the polynomial's low byte.
_DOUBLINGS = (
    "return x << 1 ^ (x >> 7 & 1) * #;",
    "return x & 0x80 ? x << 1 ^ # : x << 1;",
    "return x << 1 ^ (x & 0x80 ? # : 0);",
    "return x << 1 ^ (-(x >> 7) & #);",
    "return x << 1 ^ ((s8)x >> 7 & #);",
    "unsigned y = x * 2; if (y > 255) y ^= 0x100 | #; return y;",
    "return x < 128 ? x + x : (x + x) ^ #;",
    "static const u8 reduce[2] = {0, #}; return x << 1 ^ reduce[x >> 7];",
)
_PACKED_DOUBLINGS = (
    "return (x & 0x7f7f7f7f) << 1 ^ ((x & 0x80808080) >> 7) * #;",
    "return (x << 1 & 0xfefefefe) ^ (x >> 7 & 0x01010101) * #;",
    "u32 m = x & 0x80808080; return (x ^ m) << 1 ^ ((m - (m >> 7)) & # * 0x01010101u);",
    "u32 m = x >> 7 & 0x01010101; return (x & 0x7f7f7f7f) * 2 ^ ((m << 8) - m & # * 0x01010101u);",
)
_LOOPS = (
    "u8 p = 0; for (int i = 0; i < 8; i++, b >>= 1) { if (b & 1) p ^= a; a = $(a); } return p;",
    "u8 p = 0; for (; b; b >>= 1, a = $(a)) p ^= -(b & 1) & a; return p;",
    "u8 p = 0; for (int i = 7; i >= 0; i--) p = $(p) ^ (a >> i & 1) * b; return p;",
)


def factors(*, inverse: bool) -> tuple[int, ...]:
    """The first row of the matrix of MixColumns."""
    return (14, 11, 13, 9) if inverse else (2, 3, 1, 1)


class Products:
    def __init__(self, spelling: Spelling, *, is_packed: bool) -> None:
        w = spelling.w
        self._spelling = spelling
        is_flawed = spelling.flaw == "coefficient" and w.chance(0.3)
        self._modulus = 0x11B ^ is_flawed << w.between(1, 6)
        self._style = (
            "xtime" if is_packed else w.pick("xtime", "xtime", "tables", "logarithms", "bit loop")
        )
        kind, bodies = ("u32", _PACKED_DOUBLINGS) if is_packed else ("u8", _DOUBLINGS)
        body = w.pick(*bodies).replace("#", hex(self._modulus & 255))
        self._double = spelling.function(f"{kind} @({kind} x)", body)
        if spelling.flaw == "replaced helper" and not is_packed:
            self._style, self._double = "xtime", "replacedDoubling"
            spelling.traits.append("weak doubling")
        self._loop = w.pick(*_LOOPS).replace("$", self._double)
        spelling.traits += [self._style] * (not is_packed)

    def times(self, factor: int, x: str) -> str:
        spelling = self._spelling
        if factor == 1:
            return x
        if self._style == "tables":
            entries = [gf_mul(n, factor, self._modulus) for n in range(256)]
            return f"{spelling.table(8, entries)}[{x}]"
        if self._style == "xtime":
            powers = [x]
            while len(powers) < factor.bit_length():
                powers.append(f"{self._double}({powers[-1]})")
            return spelling.join([each for n, each in enumerate(powers) if factor >> n & 1], "^")
        body = self._by_logarithms() if self._style == "logarithms" else self._loop
        return f"{spelling.function('u8 @(u8 a, u8 b)', body)}({x}, {factor})"

    def _by_logarithms(self) -> str:
        powers = gf_powers(3, 0x11B)
        log = self._spelling.table(8, [0, *map(powers.index, range(1, 256))])
        antilog = self._spelling.table(8, [*powers, 1])
        return f"return a && b ? {antilog}[({log}[a] + {log}[b]) % 255] : 0;"
