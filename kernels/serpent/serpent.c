#include "serpent/serpent.h"
#include "common/cbc.h"
#include "serpent/rounds.h"

int serpent_setkey(serpent_ctx *ctx, const uint8_t *key, size_t key_size) {
  return serpent_schedule(ctx->k, 33, key, key_size);
}

#define ROUND(n)                                                               \
  do {                                                                         \
    serpent_mix_key(x, ctx->k[i + (n)]);                                       \
    serpent_s##n(x);                                                           \
    if (i + (n) < 31)                                                          \
      serpent_transform(x);                                                    \
  } while (0)

#define INVERSE_ROUND(n)                                                       \
  do {                                                                         \
    if (i + (n) < 31)                                                          \
      serpent_inverse_transform(x);                                            \
    serpent_inverse_s##n(x);                                                   \
    serpent_mix_key(x, ctx->k[i + (n)]);                                       \
  } while (0)

static inline void encrypt_block(const serpent_ctx *ctx, uint32_t x[4]) {
  for (int i = 0; i < 32; i += 8) {
    ROUND(0);
    ROUND(1);
    ROUND(2);
    ROUND(3);
    ROUND(4);
    ROUND(5);
    ROUND(6);
    ROUND(7);
  }
  serpent_mix_key(x, ctx->k[32]);
}

static inline void decrypt_block(const serpent_ctx *ctx, uint32_t x[4]) {
  serpent_mix_key(x, ctx->k[32]);
  for (int i = 24; i >= 0; i -= 8) {
    INVERSE_ROUND(7);
    INVERSE_ROUND(6);
    INVERSE_ROUND(5);
    INVERSE_ROUND(4);
    INVERSE_ROUND(3);
    INVERSE_ROUND(2);
    INVERSE_ROUND(1);
    INVERSE_ROUND(0);
  }
}

DEFINE_CBC(serpent, 4, le, encrypt_block, decrypt_block)
