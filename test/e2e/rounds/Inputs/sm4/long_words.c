// Words of type `unsigned long`, whose rotates leave stray bits above bit 31 on
// a 64-bit machine. Every round's result is kept in an array.
#include <string.h>

typedef unsigned long word;
#include "sm4_keys.h"

static const unsigned char table[16][16] = {SM4_SBOX};

#define ROTL(x, n) ((((x) & 0xffffffff) << (n)) | ((x) >> (32 - (n))))

static unsigned char lookup(unsigned char x) {
  return ((const unsigned char *)table)[x];
}

static word transform(word x) {
  unsigned char a[4], b[4];
  store_be(a, x);
  for (int i = 0; i < 4; i++)
    b[i] = lookup(a[i]);
  word y = (word)b[0] << 24 | (word)b[1] << 16 | (word)b[2] << 8 | (word)b[3];
  return y ^ ROTL(y, 2) ^ ROTL(y, 10) ^ ROTL(y, 18) ^ ROTL(y, 24);
}

static word round_function(word x0, word x1, word x2, word x3, word key) {
  return x0 ^ transform(x1 ^ x2 ^ x3 ^ key);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  word x[36], i = 0;
  memset(x, 0, sizeof x);
  for (int j = 0; j < 4; j++)
    x[j] = load_be(in + 4 * j);
  while (i < 32) {
    x[i + 4] = round_function(x[i], x[i + 1], x[i + 2], x[i + 3], ctx->rk[i]);
    i++;
  }
  for (int j = 0; j < 4; j++)
    store_be(out + 4 * j, x[35 - j]);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  encrypt_block(ctx, in, out);
}
