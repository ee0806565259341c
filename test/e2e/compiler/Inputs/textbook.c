// Shapes from textbook and reference ciphers. Each stands for a family.

#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

// Filler for tables: only their shapes matter.
#define V(i) (((i) * 167 + ((i) * (i) >> 3) + 91) & 255)
#define X4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define X16(f, i) X4(f, i), X4(f, (i) + 4), X4(f, (i) + 8), X4(f, (i) + 12)
#define X64(f, i)                                                              \
  X16(f, i), X16(f, (i) + 16), X16(f, (i) + 32), X16(f, (i) + 48)
#define X256(f, i)                                                             \
  X64(f, i), X64(f, (i) + 64), X64(f, (i) + 128), X64(f, (i) + 192)

static const u8 box[256] = {X256(V, 0)};
static u8 twice(u8 v) { return v << 1 ^ (v >> 7) * 0x1b; }

void byte_rounds(u8 s[restrict 16], const u8 *key, int rounds) {
  for (; rounds > 0; rounds--, key += 16) {
    u8 t[16];
    for (int i = 0; i < 16; i++)
      t[i] = box[s[5 * i & 15]];
    for (int c = 0; c < 16; c += 4) {
      u8 all = t[c] ^ t[c + 1] ^ t[c + 2] ^ t[c + 3];
      for (int r = 0; r < 4; r++)
        s[c + r] =
            t[c + r] ^ all ^ twice(t[c + r] ^ t[c + (r + 1) % 4]) ^ key[c + r];
    }
  }
}

#define WIRE(i) (((i) * 37 + 11) % 64)
static const u8 wire[64] = {X64(WIRE, 0)};
u64 wires_by_table(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out = out << 1 | (v >> wire[i] & 1);
  return out;
}

u64 wires_by_formula(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out |= (v >> i & 1) << (i / 4 + i % 4 * 16);
  return out;
}

u32 mirror(u32 v) {
  u32 out = 0;
  for (int i = 0; i < 32; i++)
    if (v & 1u << i)
      out |= 0x80000000u >> i;
  return out;
}

static const u8 nibble[16] = {9, 4, 10, 11, 13, 1,  8,  5,
                              6, 2, 0,  3,  12, 14, 15, 7};
u64 nibble_layers(u64 v, const u64 *key, int rounds) {
  while (rounds-- > 0) {
    u64 in = v ^ *key++;
    v = 0;
    for (int at = 0; at < 64; at += 4)
      v |= (u64)nibble[in >> at & 15] << at;
  }
  return v;
}

static u8 times(u8 v, u8 by) {
  u8 sum = 0;
  for (; by; by >>= 1, v = twice(v))
    if (by & 1)
      sum ^= v;
  return sum;
}
u32 times_constants(u8 v) {
  return times(v, 0x94) | times(v, 0xfb) << 8 | times(v, 0x85) << 16 |
         (u32)times(v, 0xc2) << 24;
}

u8 doubled_often(u8 v) {
  for (int i = 0; i < 200; i++)
    v = twice(v);
  return v;
}

u32 crc_step(u32 crc, u8 next) {
  crc ^= next;
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}

u16 mul_by_rotate(u16 a, u16 b) {
  u32 p = (u32)a * b;
  return p ? (((p << 16 | p >> 16) - p) >> 16) + 1 : 1u - a - b;
}

extern const u32 elsewhere[4][256];
u32 declared_only(u32 v, const u32 *key) {
  for (int i = 0; i < 16; i++)
    v = elsewhere[0][v & 255] ^ elsewhere[1][v >> 8 & 255] ^
        elsewhere[2][v >> 16 & 255] ^ elsewhere[3][v >> 24] ^ key[i];
  return v;
}

u8 not_const[256] = {X256(V, 0)};
u32 never_written(u32 v) {
  return not_const[v & 255] | not_const[v >> 8 & 255] << 8 |
         not_const[v >> 16 & 255] << 16 | (u32)not_const[v >> 24] << 24;
}

#define SIX(i)                                                                 \
  {V(i), V((i) + 1), V((i) + 2), V((i) + 3), V((i) + 4), V((i) + 5)}
static const u8 products[256][6] = {X256(SIX, 0)};
u8 six_columns(u32 v) {
  return products[v & 255][5] ^ products[v >> 8 & 255][3] ^
         products[v >> 16 & 255][4] ^ products[v >> 24][2];
}

u32 sigma(u32 v) { return (v >> 7 | v << 25) ^ (v >> 18 | v << 14) ^ v >> 3; }

u32 last_round_key(u32 v, const u32 *key, u8 rounds) {
  return v ^ key[4 * rounds + 1];
}

u64 summed_bytes(const u8 *p) {
  u64 v = 0;
  for (int i = 0; i < 8; i++)
    v += (u64)p[i] << 8 * i;
  return v;
}

u64 swap_end_bits64(u64 v) { return v << 63 | v >> 63; }

static u32 ror32(u32 v, int n) { return v >> n | v << (32 - n); }
// Bit-interleaved permutations keep their halves in one variable.
u64 halves_rotated(u64 v) {
  return v ^ ((u64)ror32(v >> 32, 5) << 32 | ror32(v, 5));
}

static const u8 box2[256] = {X256(V, 5)}, box3[256] = {X256(V, 9)};
void product_boxes(u8 s[restrict 16], const u8 *key, int rounds) {
  for (; rounds > 0; rounds--, key += 16) {
    u8 t[16];
#define AT(r) s[((i & 12) + 5 * ((i + (r)) & 3)) & 15]
#pragma clang loop unroll(full)
    for (int i = 0; i < 16; i++)
      t[i] = box2[AT(0)] ^ box3[AT(1)] ^ box[AT(2)] ^ box[AT(3)];
    for (int i = 0; i < 16; i++)
      s[i] = t[i] ^ key[i];
  }
}
