#include "rc5/rc5.h"
#include "common/cbc.h"
#include "rc5/schedule.h"

enum { ROUNDS = 12 };

int rc5_setkey(rc5_ctx *ctx, const uint8_t *key, size_t key_size) {
  return rc5_schedule(ctx->s, 2 * ROUNDS + 2, key, key_size);
}

static inline void encrypt_block(const rc5_ctx *ctx, uint32_t x[2]) {
  const uint32_t *s = ctx->s;
  uint32_t a = x[0] + s[0], b = x[1] + s[1];
  for (int i = 1; i <= ROUNDS; i++) {
    a = rotl32(a ^ b, b) + s[2 * i];
    b = rotl32(b ^ a, a) + s[2 * i + 1];
  }
  x[0] = a;
  x[1] = b;
}

static inline void decrypt_block(const rc5_ctx *ctx, uint32_t x[2]) {
  const uint32_t *s = ctx->s;
  uint32_t a = x[0], b = x[1];
  for (int i = ROUNDS; i >= 1; i--) {
    b = rotr32(b - s[2 * i + 1], a) ^ a;
    a = rotr32(a - s[2 * i], b) ^ b;
  }
  x[0] = a - s[0];
  x[1] = b - s[1];
}

DEFINE_CBC(rc5, 2, le, encrypt_block, decrypt_block)
