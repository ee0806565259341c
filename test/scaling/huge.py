"""One C function with any number of idioms, in shapes that each strain another pass."""

import random
from collections.abc import Callable

_WORDS = "abcd"


def _operands(i: int) -> tuple[str, str]:
    """Each idiom reads the word that the previous one wrote."""
    return _WORDS[i % 4], _WORDS[(i - 1) % 4]


def _lookups(table: str, word: str) -> str:
    return " ^ ".join(f"{table}[{j}][{word} >> {8 * j} & 255]" for j in range(4))


def _rotate(rng: random.Random, x: str, y: str) -> str:
    n = rng.randrange(1, 32)
    return f"{x} ^= {y} << {n} | {y} >> {32 - n};"


def _lookup(rng: random.Random, x: str, y: str) -> str:
    return f"{x} += {_lookups(rng.choice(['FIXED', 'keyed']), y)};"


def _mulmod(rng: random.Random, x: str, y: str) -> str:
    return (
        f"{{ u32 u = {y} & 65535, v = key[{rng.randrange(64)}] & 65535, p = u * v, "
        "lo = p & 65535, hi = p >> 16; "
        f"{x} += (p ? lo - hi + (lo < hi) : 1 - u - v) & 65535; }}"
    )


def _permute(rng: random.Random, x: str, y: str) -> str:
    moves = enumerate(rng.sample(range(32), 32))
    return f"{x} += {' | '.join(f'({y} >> {source} & 1) << {to}' for to, source in moves)};"


def mixed(rng: random.Random, i: int) -> str:
    """Rotates, lookups, multiplications and permutations in turn."""
    return (_rotate, _lookup, _mulmod, _permute)[(i + i // 4) % 4](rng, *_operands(i))


def stores(rng: random.Random, i: int) -> str:
    """Lookups, each followed by a store that may alias their table."""
    x, y = _operands(i)
    return f"{x} += {_lookups('keyed', y)}; out[{i}] = {x};"


def bits(rng: random.Random, i: int) -> str:
    """One unbroken chain of bit moves: every prefix of it is a permutation."""
    if i % 4 == 3:
        n = rng.randrange(1, 32)
        return f"a = a << {n} | a >> {32 - n};"
    n = rng.randrange(1, 17)
    mask = rng.getrandbits(32 - n) | 1
    return f"{{ u32 t = (a ^ a >> {n}) & {mask & ~(mask << n):#x}u; a ^= t ^ t << {n}; }}"


def feistel(rng: random.Random, i: int) -> str:
    """Rounds whose keys lie side by side behind a pointer that was itself loaded."""
    x, y = "ab"[i % 2], "ba"[i % 2]
    return f"t = {y} ^ context->key[{i}]; {x} ^= {_lookups('keyed', 't')};"


def columns(rng: random.Random, i: int) -> str:
    """Rounds of four sums, which take their indices from four words."""
    old, new = ("abcd", "efgh") if i // 4 % 2 == 0 else ("efgh", "abcd")
    terms = (f"FIXED[{j}][{old[(i + j) % 4]} >> {8 * j} & 255]" for j in range(4))
    return f"{new[i % 4]} = key[{i}] ^ {' ^ '.join(terms)};"


def calls(rng: random.Random, i: int) -> str:
    """A call after every fourth idiom, so that there are many regions."""
    x, y = _operands(i)
    return f"{x} ^= {_lookups('FIXED', y)};{' other();' * (i % 4 == 3)}"


def loops(rng: random.Random, i: int) -> str:
    """Every eighth idiom begins another loop over writable tables."""
    x, y = _operands(i)
    start = "} for (u32 i = 0; i != rounds; ++i) { out[i] = a; " * (i % 8 == 0)
    return f"{start}{x} ^= {_lookups('context->s', y)};"


def bytes_(rng: random.Random, i: int) -> str:
    """Words read byte by byte, each from where the previous one says."""
    word = " | ".join(f"(u32)p[{j}] << {8 * j}" for j in range(4))
    return f"{{ const unsigned char *p = (const unsigned char *)key + a; a = {word}; }}"


SHAPES: dict[str, Callable[[random.Random, int], str]] = {
    shape.__name__.rstrip("_"): shape
    for shape in (mixed, stores, bits, feistel, columns, calls, loops, bytes_)
}


def generate(shape: str, idioms: int) -> str:
    rng = random.Random(1)
    rows = (", ".join(f"{rng.getrandbits(32):#x}" for _ in range(256)) for _ in range(4))
    body = "\n".join(f"    {SHAPES[shape](rng, i)}" for i in range(idioms))
    return f"""typedef unsigned int u32;
const u32 FIXED[4][256] = {{{", ".join(f"{{{row}}}" for row in rows)}}};
struct Context {{ u32 s[4][256]; const u32 *key; }};
void other(void);

u32 huge(const u32 (*keyed)[256], const u32 *key, const struct Context *context, u32 *out,
         u32 rounds) {{
  u32 a = key[0], b = key[1], c = key[2], d = key[3], e, f, g, h, t;
  for (u32 round = 0; round != rounds; ++round) {{
{body}
  }}
  return a ^ b ^ c ^ d;
}}
"""
