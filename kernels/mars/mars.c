#include "mars/mars.h"
#include "common/cbc.h"
#include "mars_tables.h"

#define S(x) mars_sbox[(x) & 511]
#define S0(x, n) mars_sbox[BYTE(x, n)]
#define S1(x, n) mars_sbox[256 + BYTE(x, n)]

/// Marks the inner bits, among bits 2 to 30, of runs of ten or more equal bits.
static uint32_t inside_long_runs(uint32_t w) {
  uint32_t mask = 0;
  for (int i = 0; i + 10 <= 32; i++) {
    uint32_t window = w >> i & 0x3ff;
    if (window == 0 || window == 0x3ff)
      mask |= (uint32_t)0x1fe << i;
  }
  return mask & 0x7ffffffc;
}

int mars_setkey(mars_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size < 16 || key_size > 56 || key_size % 4)
    return -1;
  uint32_t t[15] = {0}, *k = ctx->k, n = (uint32_t)key_size / 4;
  for (uint32_t i = 0; i < n; i++)
    t[i] = load32_le(key + 4 * i);
  t[n] = n;

  for (uint32_t j = 0; j < 4; j++) {
    for (uint32_t i = 0; i < 15; i++)
      t[i] ^= rotl32(t[(i + 8) % 15] ^ t[(i + 13) % 15], 3) ^ (4 * i + j);
    for (int pass = 0; pass < 4; pass++)
      for (int i = 0; i < 15; i++)
        t[i] = rotl32(t[i] + S(t[(i + 14) % 15]), 9);
    for (int i = 0; i < 10; i++)
      k[10 * j + i] = t[4 * i % 15];
  }

  // The multiplication keys end in two ones and have no long run.
  for (int i = 5; i <= 35; i += 2) {
    uint32_t w = k[i] | 3;
    k[i] = w ^ (rotl32(S(265 + (k[i] & 3)), k[i - 1]) & inside_long_runs(w));
  }
  return 0;
}

#define FORWARD_ROUND(a, b, c, d)                                              \
  do {                                                                         \
    (b) = ((b) ^ S0(a, 0)) + S1(a, 1);                                         \
    (c) += S0(a, 2);                                                           \
    (d) ^= S1(a, 3);                                                           \
    (a) = rotr32(a, 24);                                                       \
  } while (0)

#define BACKWARD_ROUND(a, b, c, d)                                             \
  do {                                                                         \
    (b) ^= S1(a, 0);                                                           \
    (c) -= S0(a, 3);                                                           \
    (d) = ((d) - S1(a, 2)) ^ S0(a, 1);                                         \
    (a) = rotl32(a, 24);                                                       \
  } while (0)

#define FORWARD_MIXING(a, b, c, d)                                             \
  for (int half = 0; half < 2; half++) {                                       \
    FORWARD_ROUND(a, b, c, d);                                                 \
    (a) += (d);                                                                \
    FORWARD_ROUND(b, c, d, a);                                                 \
    (b) += (c);                                                                \
    FORWARD_ROUND(c, d, a, b);                                                 \
    FORWARD_ROUND(d, a, b, c);                                                 \
  }

#define BACKWARD_MIXING(a, b, c, d)                                            \
  for (int half = 0; half < 2; half++) {                                       \
    BACKWARD_ROUND(a, b, c, d);                                                \
    BACKWARD_ROUND(b, c, d, a);                                                \
    (c) -= (b);                                                                \
    BACKWARD_ROUND(c, d, a, b);                                                \
    (d) -= (a);                                                                \
    BACKWARD_ROUND(d, a, b, c);                                                \
  }

typedef struct {
  uint32_t l, m, r;
} expansion;

/// The E-function of a word, which is also given rotated left by 13 bits.
static inline expansion expand(uint32_t in, uint32_t rotated,
                               const uint32_t k[2]) {
  uint32_t m = in + k[0], r = rotl32(rotated * k[1], 5);
  uint32_t l = S(m) ^ r;
  m = rotl32(m, r);
  r = rotl32(r, 5);
  return (expansion){rotl32(l ^ r, r), m, r};
}

/// A round of the core. In its second half, b and d change places.
#define CORE_ROUND(a, b, c, d, k)                                              \
  do {                                                                         \
    expansion e = expand(a, rotl32(a, 13), k);                                 \
    (a) = rotl32(a, 13);                                                       \
    (b) += e.l;                                                                \
    (c) += e.m;                                                                \
    (d) ^= e.r;                                                                \
  } while (0)

#define INVERSE_CORE_ROUND(a, b, c, d, k)                                      \
  do {                                                                         \
    expansion e = expand(rotr32(a, 13), a, k);                                 \
    (a) = rotr32(a, 13);                                                       \
    (b) -= e.l;                                                                \
    (c) -= e.m;                                                                \
    (d) ^= e.r;                                                                \
  } while (0)

static inline void encrypt_block(const mars_ctx *ctx, uint32_t x[4]) {
  const uint32_t *k = ctx->k;
  uint32_t a = x[0] + k[0], b = x[1] + k[1], c = x[2] + k[2], d = x[3] + k[3];
  FORWARD_MIXING(a, b, c, d)
  for (int i = 4; i < 20; i += 8) {
    CORE_ROUND(a, b, c, d, k + i);
    CORE_ROUND(b, c, d, a, k + i + 2);
    CORE_ROUND(c, d, a, b, k + i + 4);
    CORE_ROUND(d, a, b, c, k + i + 6);
  }
  for (int i = 20; i < 36; i += 8) {
    CORE_ROUND(a, d, c, b, k + i);
    CORE_ROUND(b, a, d, c, k + i + 2);
    CORE_ROUND(c, b, a, d, k + i + 4);
    CORE_ROUND(d, c, b, a, k + i + 6);
  }
  BACKWARD_MIXING(a, b, c, d)
  x[0] = a - k[36];
  x[1] = b - k[37];
  x[2] = c - k[38];
  x[3] = d - k[39];
}

/// Each mixing undoes the other when the words are taken in reverse order.
static inline void decrypt_block(const mars_ctx *ctx, uint32_t x[4]) {
  const uint32_t *k = ctx->k;
  uint32_t a = x[0] + k[36], b = x[1] + k[37], c = x[2] + k[38],
           d = x[3] + k[39];
  FORWARD_MIXING(d, c, b, a)
  for (int i = 28; i >= 20; i -= 8) {
    INVERSE_CORE_ROUND(d, c, b, a, k + i + 6);
    INVERSE_CORE_ROUND(c, b, a, d, k + i + 4);
    INVERSE_CORE_ROUND(b, a, d, c, k + i + 2);
    INVERSE_CORE_ROUND(a, d, c, b, k + i);
  }
  for (int i = 12; i >= 4; i -= 8) {
    INVERSE_CORE_ROUND(d, a, b, c, k + i + 6);
    INVERSE_CORE_ROUND(c, d, a, b, k + i + 4);
    INVERSE_CORE_ROUND(b, c, d, a, k + i + 2);
    INVERSE_CORE_ROUND(a, b, c, d, k + i);
  }
  BACKWARD_MIXING(d, c, b, a)
  x[0] = a - k[0];
  x[1] = b - k[1];
  x[2] = c - k[2];
  x[3] = d - k[3];
}

DEFINE_CBC(mars, 4, le, encrypt_block, decrypt_block)
