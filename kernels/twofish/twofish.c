// The "full keying" option: key setup expands the function g into four tables.

#include "twofish/twofish.h"
#include "common/cbc.h"
#include "twofish_tables.h"

static const uint8_t rs_matrix[4][8] = {
    {0x01, 0xa4, 0x55, 0x87, 0x5a, 0x58, 0xdb, 0x9e},
    {0xa4, 0x56, 0x82, 0xf3, 0x1e, 0xc6, 0x68, 0xe5},
    {0x02, 0xa1, 0xfc, 0xc1, 0x47, 0xae, 0x3d, 0x19},
    {0xa4, 0x55, 0x87, 0x5a, 0x58, 0xdb, 0x9e, 0x03}};

/// For each byte of h: whether q0 or q1 comes last, and which one comes before
/// the xor with each key word.
static const uint8_t last_q[4] = {1, 0, 1, 0};
static const uint8_t q_before[4][4] = {
    {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 0, 0}, {1, 0, 0, 1}};

/// Eight bytes of the key times the RS matrix, in GF(2^8) modulo 0x14d.
static uint32_t reed_solomon(const uint8_t m[8]) {
  uint32_t word = 0;
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 8; column++)
      for (uint32_t a = m[column], b = rs_matrix[row][column]; b; b >>= 1) {
        word ^= (b & 1) * a << 8 * row;
        a = a << 1 ^ (a >> 7) * 0x14d;
      }
  return word;
}

/// What byte n of its input contributes to h, under the `words` key words of l.
static uint32_t h_column(int n, uint32_t x, const uint32_t *l, int words) {
  for (int i = words - 1; i >= 0; i--)
    x = twofish_q[q_before[i][n]][x] ^ BYTE(l[i], n);
  return twofish_mds[n][twofish_q[last_q[n]][x]];
}

/// h of a word whose four bytes are all x.
static uint32_t h(uint32_t x, const uint32_t *l, int words) {
  uint32_t z = 0;
  for (int n = 0; n < 4; n++)
    z ^= h_column(n, x, l, words);
  return z;
}

int twofish_setkey(twofish_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 16 && key_size != 24 && key_size != 32)
    return -1;
  int words = (int)key_size / 8;
  uint32_t even[4], odd[4], s[4];
  for (int i = 0; i < words; i++) {
    even[i] = load32_le(key + 8 * i);
    odd[i] = load32_le(key + 8 * i + 4);
    s[words - 1 - i] = reed_solomon(key + 8 * i);
  }
  for (uint32_t i = 0; i < 40; i += 2) {
    uint32_t a = h(i, even, words), b = rotl32(h(i + 1, odd, words), 8);
    ctx->k[i] = a + b;
    ctx->k[i + 1] = rotl32(a + 2 * b, 9);
  }
  for (int n = 0; n < 4; n++)
    for (uint32_t x = 0; x < 256; x++)
      ctx->s[n][x] = h_column(n, x, s, words);
  return 0;
}

static inline uint32_t g(const twofish_ctx *ctx, uint32_t x) {
  return ctx->s[0][BYTE(x, 0)] ^ ctx->s[1][BYTE(x, 1)] ^ ctx->s[2][BYTE(x, 2)] ^
         ctx->s[3][BYTE(x, 3)];
}

#define ROUND(a, b, c, d, k)                                                   \
  do {                                                                         \
    uint32_t t0 = g(ctx, a), t1 = g(ctx, rotl32(b, 8));                        \
    (c) = rotr32((c) ^ (t0 + t1 + (k)[0]), 1);                                 \
    (d) = rotl32(d, 1) ^ (t0 + 2 * t1 + (k)[1]);                               \
  } while (0)

#define INVERSE_ROUND(a, b, c, d, k)                                           \
  do {                                                                         \
    uint32_t t0 = g(ctx, a), t1 = g(ctx, rotl32(b, 8));                        \
    (c) = rotl32(c, 1) ^ (t0 + t1 + (k)[0]);                                   \
    (d) = rotr32((d) ^ (t0 + 2 * t1 + (k)[1]), 1);                             \
  } while (0)

static inline void encrypt_block(const twofish_ctx *ctx, uint32_t x[4]) {
  const uint32_t *k = ctx->k;
  uint32_t a = x[0] ^ k[0], b = x[1] ^ k[1], c = x[2] ^ k[2], d = x[3] ^ k[3];
  for (int i = 8; i < 40; i += 4) {
    ROUND(a, b, c, d, k + i);
    ROUND(c, d, a, b, k + i + 2);
  }
  x[0] = c ^ k[4];
  x[1] = d ^ k[5];
  x[2] = a ^ k[6];
  x[3] = b ^ k[7];
}

static inline void decrypt_block(const twofish_ctx *ctx, uint32_t x[4]) {
  const uint32_t *k = ctx->k;
  uint32_t c = x[0] ^ k[4], d = x[1] ^ k[5], a = x[2] ^ k[6], b = x[3] ^ k[7];
  for (int i = 36; i >= 8; i -= 4) {
    INVERSE_ROUND(c, d, a, b, k + i + 2);
    INVERSE_ROUND(a, b, c, d, k + i);
  }
  x[0] = a ^ k[0];
  x[1] = b ^ k[1];
  x[2] = c ^ k[2];
  x[3] = d ^ k[3];
}

DEFINE_CBC(twofish, 4, le, encrypt_block, decrypt_block)
