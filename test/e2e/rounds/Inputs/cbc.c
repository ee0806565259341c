// CBC in place, around the block functions of another file. -DBYTEWISE chains a
// byte at a time, and the default a word at a time.
#include <string.h>

#include "cipher.h"

static void chain(uint8_t *block, const uint8_t *previous) {
#ifdef BYTEWISE
  for (int i = 0; i < 16; i++)
    block[i] ^= previous[i];
#else
  for (int i = 0; i < 16; i += 8) {
    uint64_t own, other;
    memcpy(&own, block + i, 8);
    memcpy(&other, previous + i, 8);
    own ^= other;
    memcpy(block + i, &own, 8);
  }
#endif
}

void encrypt_cbc(const struct context *ctx, const uint8_t *iv, uint8_t *data,
                 size_t size) {
  for (uint8_t *end = data + size; data != end; iv = data, data += 16) {
    chain(data, iv);
    encrypt_block(ctx, data, data);
  }
}

void decrypt_cbc(const struct context *ctx, const uint8_t *iv, uint8_t *data,
                 size_t size) {
  uint8_t previous[16], next[16];
  memcpy(previous, iv, 16);
  for (uint8_t *end = data + size; data != end; data += 16) {
    memcpy(next, data, 16);
    decrypt_block(ctx, data, data);
    chain(data, previous);
    memcpy(previous, next, 16);
  }
}
