// A context whose round keys are words, read with LOAD_KEY. The keys for
// decryption are those of DECRYPT_SCHEDULE.
#include "cipher.h"

#ifndef LOAD_KEY
#define LOAD_KEY load_be
#endif
#ifndef DECRYPT_SCHEDULE
#define DECRYPT_SCHEDULE aes_inverse_schedule
#endif

struct context {
  uint32_t rk[60];
  int rounds;
};

static void load_keys(struct context *ctx) {
  for (int i = 0; i < 4 * (ctx->rounds + 1); i++)
    ctx->rk[i] = LOAD_KEY((uint8_t *)&ctx->rk[i]);
}

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  ctx->rounds = aes_schedule((uint8_t *)ctx->rk, key, bits);
  load_keys(ctx);
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  ctx->rounds = DECRYPT_SCHEDULE((uint8_t *)ctx->rk, key, bits);
  load_keys(ctx);
}
