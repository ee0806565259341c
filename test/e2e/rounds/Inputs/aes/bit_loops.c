// MixColumns as a matrix product, with each product a loop over bits.
#include <string.h>

#include "byte_keys.h"

static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};
static const uint8_t mix_row[4] = {2, 3, 1, 1}, unmix_row[4] = {14, 11, 13, 9};

static uint8_t gmul(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (int bit = 0; bit < 8; bit++) {
    if (b & 1)
      product ^= a;
    uint8_t carry = a & 0x80;
    a <<= 1;
    if (carry)
      a ^= 0x1b;
    b >>= 1;
  }
  return product;
}

// This one stops when the factor has no bits left.
static uint8_t gmul_early(unsigned a, unsigned b) {
  unsigned product = 0;
  while (b) {
    if (b & 1)
      product ^= a;
    a <<= 1;
    if (a & 0x100)
      a ^= 0x11b;
    b >>= 1;
  }
  return product;
}

static void add_key(uint8_t *state, const uint8_t *key) {
  for (int i = 0; i < 16; i++)
    state[i] ^= key[i];
}

static void substitute_and_shift(uint8_t *state, const uint8_t *box,
                                 int stride) {
  uint8_t old[16];
  memcpy(old, state, 16);
  for (int i = 0; i < 16; i++)
    state[i] = box[old[i * stride % 16]];
}

static void mix_columns(uint8_t *state, int inverse) {
  for (uint8_t *column = state; column < state + 16; column += 4) {
    uint8_t result[4] = {0};
    for (int r = 0; r < 4; r++)
      for (int k = 0; k < 4; k++)
        result[r] ^= inverse ? gmul_early(column[k], unmix_row[(k - r) & 3])
                             : gmul(mix_row[(k - r) & 3], column[k]);
    memcpy(column, result, 4);
  }
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint8_t *key = ctx->round_key;
  uint8_t state[16];
  memcpy(state, in, 16);
  for (int round = 1; round < ctx->rounds; round++, key += 16) {
    add_key(state, key);
    substitute_and_shift(state, sbox, 5);
    mix_columns(state, 0);
  }
  add_key(state, key);
  substitute_and_shift(state, sbox, 5);
  add_key(state, key + 16);
  memcpy(out, state, 16);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint8_t *key = ctx->round_key + 16 * ctx->rounds;
  uint8_t state[16];
  memcpy(state, in, 16);
  add_key(state, key);
  for (key -= 16; key > ctx->round_key; key -= 16) {
    substitute_and_shift(state, inverse_sbox, 13);
    add_key(state, key);
    mix_columns(state, 1);
  }
  substitute_and_shift(state, inverse_sbox, 13);
  add_key(state, key);
  memcpy(out, state, 16);
}
