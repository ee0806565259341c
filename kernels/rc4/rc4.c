#include "rc4/rc4.h"

int rc4_setkey(rc4_ctx *ctx, const uint8_t *key, size_t key_size,
               const uint8_t *iv) {
  (void)iv;
  if (key_size < 1 || key_size > 256)
    return -1;
  uint8_t *s = ctx->s;
  for (int i = 0; i < 256; i++)
    s[i] = (uint8_t)i;
  for (size_t i = 0, j = 0; i < 256; i++) {
    uint8_t t = s[i];
    j = (j + t + key[i % key_size]) & 255;
    s[i] = s[j];
    s[j] = t;
  }
  ctx->i = ctx->j = 0;
  return 0;
}

#define STEP(n)                                                                \
  do {                                                                         \
    i = (i + 1) & 255;                                                         \
    uint8_t a = s[i];                                                          \
    j = (j + a) & 255;                                                         \
    uint8_t b = s[j];                                                          \
    s[i] = b;                                                                  \
    s[j] = a;                                                                  \
    out[n] = in[n] ^ s[(a + b) & 255];                                         \
  } while (0)

void rc4_crypt(rc4_ctx *ctx, const uint8_t *in, uint8_t *out, size_t size) {
  uint8_t *s = ctx->s;
  size_t i = ctx->i, j = ctx->j;
  for (; size >= 8; size -= 8, in += 8, out += 8) {
    STEP(0);
    STEP(1);
    STEP(2);
    STEP(3);
    STEP(4);
    STEP(5);
    STEP(6);
    STEP(7);
  }
  for (size_t n = 0; n < size; n++)
    STEP(n);
  ctx->i = (uint8_t)i;
  ctx->j = (uint8_t)j;
}
