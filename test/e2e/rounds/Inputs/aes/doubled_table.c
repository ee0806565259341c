// One table whose entries are each stored twice, so that a read at an odd
// offset is a rotate. Each word is shifted down as its bytes are used up, and
// they are added to the next state as they come.
#include <string.h>

#define LOAD_KEY load_le
#include "word_keys.h"

static const uint64_t forward[256] = {AES_ENCRYPT_DOUBLED},
                      backward[256] = {AES_DECRYPT_DOUBLED};
static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};

static unsigned long entry(const uint64_t *table, unsigned long index,
                           unsigned row) {
  uint32_t word;
  memcpy(&word, (const uint8_t *)&table[index] + (4 - row) % 4, 4);
  return word;
}

static inline void run(const struct context *ctx, const uint8_t *in,
                       uint8_t *out, const uint64_t *table, const uint8_t *box,
                       unsigned step) {
  const uint32_t *key = ctx->rk;
  unsigned long now[4], next[4];
  int left = ctx->rounds;
  for (unsigned c = 0; c < 4; c++)
    next[c] = load_le(in + 4 * c) ^ key[c];
again:
  key += 4;
  for (unsigned c = 0; c < 4; c++) {
    now[c] = next[c];
    next[c] = key[c];
  }
  if (--left) {
    for (unsigned c = 0; c < 4; c++)
      for (unsigned row = 0; row < 4; row++, now[c] >>= 8)
        next[(c + step * row) % 4] ^= entry(table, now[c] & 0xff, row);
    goto again;
  }
  for (unsigned c = 0; c < 4; c++)
    for (unsigned row = 0; row < 4; row++, now[c] >>= 8)
      next[(c + step * row) % 4] ^= (unsigned long)box[now[c] & 0xff]
                                    << 8 * row;
  for (unsigned c = 0; c < 4; c++)
    store_le(out + 4 * c, next[c]);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  run(ctx, in, out, forward, sbox, 3);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  run(ctx, in, out, backward, inverse_sbox, 1);
}
