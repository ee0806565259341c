// A context whose round keys are bytes, the same in both directions.
#include "cipher.h"

struct context {
  uint8_t round_key[240];
  int rounds;
};

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  ctx->rounds = aes_schedule(ctx->round_key, key, bits);
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  set_encrypt_key(ctx, key, bits);
}
