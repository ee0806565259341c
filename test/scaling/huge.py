"""One C function with any number of idioms, in shapes that each strain another pass."""

import random
from collections.abc import Callable, Iterable

from definitions import aes_round_tables, aes_sbox, sm4_round_tables, sm4_sbox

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


def columns(rng: random.Random, i: int, table: str = "FIXED") -> str:
    """Rounds of four sums, which take their indices from four words."""
    old, new = ("abcd", "efgh") if i // 4 % 2 == 0 else ("efgh", "abcd")
    terms = (f"{table}[{j}][{old[(i + j) % 4]} >> {8 * j} & 255]" for j in range(4))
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


def aes_words(rng: random.Random, i: int) -> str:
    """A column of AES from four tables."""
    return columns(rng, i, "AES")


def _mix_column(first: int, state: str) -> str:
    """MixColumns of the bytes x0 to x3."""
    rows = (f"{state}[{first + j}] = x{j} ^ all ^ XTIME(x{j} ^ x{(j + 1) % 4});" for j in range(4))
    return f"u8 all = x0 ^ x1 ^ x2 ^ x3; {' '.join(rows)}"


def aes_bytes(rng: random.Random, i: int) -> str:
    """A column of AES from the S-box and xtime, with the state in local variables."""
    old, new = ("even", "odd") if i // 4 % 2 == 0 else ("odd", "even")
    first = 4 * (i % 4)
    rows = (f"x{j} = AES_SBOX[{old}[{(first + 5 * j) % 16}]]" for j in range(4))
    keys = (f"{new}[{first + j}] ^= ((const u8 *)key)[{4 * i + j}];" for j in range(4))
    return f"{{ u8 {', '.join(rows)}; {_mix_column(first, new)} {' '.join(keys)} }}"


def aes_memory(rng: random.Random, i: int) -> str:
    """A step of AES on a state in memory, which the keys may alias."""
    if i % 4 == 0:
        return " ".join(f"state[{j}] = AES_SBOX[state[{j}]];" for j in range(16))
    if i % 4 == 1:
        moves = ", ".join(f"x{j} = state[{5 * j % 16}]" for j in range(16))
        return f"{{ u8 {moves}; {' '.join(f'state[{j}] = x{j};' for j in range(16))} }}"
    if i % 4 == 2:
        return " ".join(
            f"{{ u8 {', '.join(f'x{j} = state[{first + j}]' for j in range(4))}; "
            f"{_mix_column(first, 'state')} }}"
            for first in range(0, 16, 4)
        )
    return " ".join(f"state[{j}] ^= ((const u8 *)key)[{i // 4 * 16 + j}];" for j in range(16))


def _sm4_input(i: int) -> str:
    return f"t = {' ^ '.join(_WORDS[(i + j) % 4] for j in (1, 2, 3))} ^ key[{i}];"


def sm4_words(rng: random.Random, i: int) -> str:
    """A round of SM4 from four tables."""
    return f"{_sm4_input(i)} {_WORDS[i % 4]} ^= {_lookups('SM4', 't')};"


def sm4_bytes(rng: random.Random, i: int) -> str:
    """A round of SM4 from the S-box and rotates."""
    boxes = " | ".join(f"(u32)SM4_SBOX[t >> {n} & 255] << {n}" for n in range(0, 32, 8))
    rotates = " ^ ".join(f"ROTATE(t, {32 - n})" for n in (2, 10, 18, 24))
    return f"{_sm4_input(i)} t = {boxes}; {_WORDS[i % 4]} ^= t ^ {rotates};"


def sigmas(rng: random.Random, i: int) -> str:
    """The four linear maps of SHA-256 in turn."""
    x, y = _operands(i)
    first, second, third = ((7, 18, 3), (17, 19, 10), (2, 13, 22), (6, 11, 25))[i % 4]
    last = f"{y} >> {third}" if i % 4 < 2 else f"ROTATE({y}, {third})"
    return f"{x} += key[{i}] + (ROTATE({y}, {first}) ^ ROTATE({y}, {second}) ^ {last});"


Shape = Callable[[random.Random, int], str]


def _by_name(*shapes: Shape) -> dict[str, Shape]:
    return {shape.__name__.rstrip("_"): shape for shape in shapes}


SHAPES = _by_name(mixed, stores, bits, feistel, columns, calls, loops, bytes_)
# Those that the ratified extensions have instructions for.
RATIFIED_SHAPES = _by_name(aes_words, aes_bytes, aes_memory, sm4_words, sm4_bytes, sigmas)


def _entries(table: Iterable[int]) -> str:
    return f"{{{', '.join(map(hex, table))}}}"


def _rows(tables: Iterable[Iterable[int]]) -> str:
    return f"{{{', '.join(map(_entries, tables))}}}"


def generate(shape: str, idioms: int) -> str:
    rng = random.Random(1)
    body = "\n".join(f"    {(SHAPES | RATIFIED_SHAPES)[shape](rng, i)}" for i in range(idioms))
    before = after = ""
    if shape == "aes_bytes":
        before = " ".join(f"even[{j}] = state[{j}];" for j in range(16))
        after = " ".join(f"state[{j}] = even[{j}];" for j in range(16))
    return f"""typedef unsigned char u8;
typedef unsigned int u32;
#define ROTATE(x, n) ((x) >> (n) | (x) << (32 - (n)))
#define XTIME(x) (u8)((x) << 1 ^ ((x) >> 7) * 0x1b)
const u32 FIXED[4][256] = {_rows([rng.getrandbits(32) for _ in range(256)] for _ in range(4))};
static const u32 AES[4][256] = {_rows(aes_round_tables(inverse=False))};
static const u32 SM4[4][256] = {_rows(sm4_round_tables())};
static const u8 AES_SBOX[256] = {_entries(aes_sbox())}, SM4_SBOX[256] = {_entries(sm4_sbox())};
struct Context {{ u32 s[4][256]; const u32 *key; }};
void other(void);

u32 huge(const u32 (*keyed)[256], const u32 *key, const struct Context *context, u32 *out,
         u32 rounds) {{
  u32 a = key[0], b = key[1], c = key[2], d = key[3], e, f, g, h, t;
  u8 even[16], odd[16], *state = (u8 *)out;
  {before}
  for (u32 round = 0; round != rounds; ++round) {{
{body}
  }}
  {after}
  return a + b + c + d;
}}
"""
