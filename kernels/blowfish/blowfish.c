#include "blowfish/blowfish.h"
#include "blowfish_tables.h"
#include "common/cbc.h"

static inline uint32_t f(const blowfish_ctx *ctx, uint32_t x) {
  return ((ctx->s[0][BYTE(x, 3)] + ctx->s[1][BYTE(x, 2)]) ^
          ctx->s[2][BYTE(x, 1)]) +
         ctx->s[3][BYTE(x, 0)];
}

#define TWO_ROUNDS(i, j)                                                       \
  do {                                                                         \
    r ^= ctx->p[i] ^ f(ctx, l);                                                \
    l ^= ctx->p[j] ^ f(ctx, r);                                                \
  } while (0)

static inline void encrypt_block(const blowfish_ctx *ctx, uint32_t x[2]) {
  uint32_t l = x[0] ^ ctx->p[0], r = x[1];
  TWO_ROUNDS(1, 2);
  TWO_ROUNDS(3, 4);
  TWO_ROUNDS(5, 6);
  TWO_ROUNDS(7, 8);
  TWO_ROUNDS(9, 10);
  TWO_ROUNDS(11, 12);
  TWO_ROUNDS(13, 14);
  TWO_ROUNDS(15, 16);
  x[0] = r ^ ctx->p[17];
  x[1] = l;
}

static inline void decrypt_block(const blowfish_ctx *ctx, uint32_t x[2]) {
  uint32_t l = x[0] ^ ctx->p[17], r = x[1];
  TWO_ROUNDS(16, 15);
  TWO_ROUNDS(14, 13);
  TWO_ROUNDS(12, 11);
  TWO_ROUNDS(10, 9);
  TWO_ROUNDS(8, 7);
  TWO_ROUNDS(6, 5);
  TWO_ROUNDS(4, 3);
  TWO_ROUNDS(2, 1);
  x[0] = r ^ ctx->p[0];
  x[1] = l;
}

DEFINE_CBC(blowfish, 2, be, encrypt_block, decrypt_block)

/// Replaces subkeys, two at a time, by encrypting `block` again and again.
static void replace_subkeys(blowfish_ctx *ctx, uint8_t block[8],
                            uint32_t *subkeys, int count) {
  static const uint8_t zeros[8];
  for (int i = 0; i < count; i += 2) {
    uint8_t out[8];
    blowfish_cbc_encrypt(ctx, block, zeros, out, 1);
    subkeys[i] = load32_be(out);
    subkeys[i + 1] = load32_be(out + 4);
  }
}

int blowfish_setkey(blowfish_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size < 4 || key_size > 56)
    return -1;
  memcpy(ctx->s, blowfish_initial_s, sizeof ctx->s);
  memcpy(ctx->p, blowfish_initial_p, sizeof ctx->p);
  for (size_t i = 0; i < sizeof ctx->p; i++)
    ctx->p[i / 4] ^= (uint32_t)key[i % key_size] << (24 - 8 * (i % 4));

  uint8_t block[8] = {0};
  replace_subkeys(ctx, block, ctx->p, 18);
  for (int box = 0; box < 4; box++)
    replace_subkeys(ctx, block, ctx->s[box], 256);
  return 0;
}
