#include "idea/idea.h"
#include "common/cbc.h"

/// The product modulo 65537, with 0 standing for 65536. As 65536 is -1, the
/// product is its low half less its high half.
static inline uint16_t multiply(uint16_t a, uint16_t b) {
  uint32_t product = (uint32_t)a * b;
  if (product == 0)
    return (uint16_t)(1 - a - b);
  uint32_t low = product & 0xffff, high = product >> 16;
  return (uint16_t)(low - high + (low < high));
}

/// x to the power 65535, which is its inverse by Fermat's little theorem.
static uint16_t invert(uint16_t x) {
  uint16_t power = x;
  for (int i = 0; i < 15; i++)
    power = multiply(multiply(power, power), x);
  return power;
}

int idea_setkey(idea_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 16)
    return -1;
  // Each eight subkeys are the eight before, rotated left by 25 bits.
  uint16_t *z = ctx->encrypt_keys;
  for (int i = 0; i < 8; i++)
    z[i] = (uint16_t)(key[2 * i] << 8 | key[2 * i + 1]);
  for (int i = 8; i < 52; i++) {
    const uint16_t *before = z + i / 8 * 8 - 8;
    z[i] = (uint16_t)(before[(i + 1) % 8] << 9 | before[(i + 2) % 8] >> 7);
  }

  for (int round = 0; round <= 8; round++) {
    const uint16_t *e = z + 6 * (8 - round);
    uint16_t *d = ctx->decrypt_keys + 6 * round;
    int crossed = round != 0 && round != 8;
    d[0] = invert(e[0]);
    d[1] = (uint16_t)-e[1 + crossed];
    d[2] = (uint16_t)-e[2 - crossed];
    d[3] = invert(e[3]);
    if (round < 8) {
      d[4] = e[-2];
      d[5] = e[-1];
    }
  }
  return 0;
}

#define ROUND(z)                                                               \
  do {                                                                         \
    a = multiply(a, (z)[0]);                                                   \
    b += (z)[1];                                                               \
    c += (z)[2];                                                               \
    d = multiply(d, (z)[3]);                                                   \
    uint16_t s = multiply(a ^ c, (z)[4]);                                      \
    uint16_t t = multiply(s + (b ^ d), (z)[5]);                                \
    s += t;                                                                    \
    a ^= t;                                                                    \
    d ^= s;                                                                    \
    s ^= b;                                                                    \
    b = c ^ t;                                                                 \
    c = s;                                                                     \
  } while (0)

#define CRYPT(x, keys)                                                         \
  do {                                                                         \
    const uint16_t *z = keys;                                                  \
    uint16_t a = (x)[0] >> 16, b = (x)[0] & 0xffff;                            \
    uint16_t c = (x)[1] >> 16, d = (x)[1] & 0xffff;                            \
    for (int round = 0; round < 8; round += 2, z += 12) {                      \
      ROUND(z);                                                                \
      ROUND(z + 6);                                                            \
    }                                                                          \
    (x)[0] = (uint32_t)multiply(a, z[0]) << 16 | (uint16_t)(c + z[1]);         \
    (x)[1] = (uint32_t)(b + z[2]) << 16 | multiply(d, z[3]);                   \
  } while (0)

static inline void encrypt_block(const idea_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->encrypt_keys);
}

static inline void decrypt_block(const idea_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->decrypt_keys);
}

DEFINE_CBC(idea, 2, be, encrypt_block, decrypt_block)
