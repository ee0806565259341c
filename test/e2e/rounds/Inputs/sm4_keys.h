// A context whose round keys are of the type `word`, backwards for decryption.
#include "cipher.h"

struct context {
  word rk[32];
};

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  uint32_t keys[32];
  sm4_schedule(keys, key);
  for (int i = 0; i < 32; i++)
    ctx->rk[i] = keys[i];
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  uint32_t keys[32];
  sm4_schedule(keys, key);
  for (int i = 0; i < 32; i++)
    ctx->rk[i] = keys[31 - i];
}
