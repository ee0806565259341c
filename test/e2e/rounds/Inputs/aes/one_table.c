// One table for each direction, with rotates, and loops over the columns.
#include <string.h>

#include "word_keys.h"

static const uint32_t forward[256] = {AES_ENCRYPT_BE0},
                      backward[256] = {AES_DECRYPT_BE0};
static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};

static uint32_t rotr(uint32_t x, int n) { return x >> n | x << (32 - n); }

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint32_t s[4], t[4];
  for (int c = 0; c < 4; c++)
    s[c] = load_be(in + 4 * c) ^ ctx->rk[c];
  for (int round = 1; round < ctx->rounds; round++) {
    for (int c = 0; c < 4; c++)
      t[c] = forward[s[c] >> 24] ^
             rotr(forward[s[(c + 1) & 3] >> 16 & 255], 8) ^
             rotr(forward[s[(c + 2) & 3] >> 8 & 255], 16) ^
             rotr(forward[s[(c + 3) & 3] & 255], 24) ^ ctx->rk[4 * round + c];
    memcpy(s, t, sizeof s);
  }
  for (int c = 0; c < 4; c++)
    t[c] = ((uint32_t)sbox[s[c] >> 24] << 24 |
            sbox[s[(c + 1) & 3] >> 16 & 255] << 16 |
            sbox[s[(c + 2) & 3] >> 8 & 255] << 8 | sbox[s[(c + 3) & 3] & 255]) ^
           ctx->rk[4 * ctx->rounds + c];
  for (int c = 0; c < 4; c++)
    store_be(out + 4 * c, t[c]);
}

// The rotates are nested here, as in Horner's rule.
void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint32_t *key = ctx->rk;
  uint32_t s[4], t[4];
  for (int c = 0; c < 4; c++)
    s[c] = load_be(in + 4 * c) ^ *key++;
  for (int left = ctx->rounds; --left;) {
    for (int c = 0; c < 4; c++) {
      t[c] = 0;
      for (int row = 3; row >= 0; row--)
        t[c] =
            rotr(t[c], 8) ^ backward[s[(c - row) & 3] >> (24 - 8 * row) & 255];
    }
    for (int c = 0; c < 4; c++)
      s[c] = t[c] ^ *key++;
  }
  for (int c = 0; c < 4; c++)
    for (int row = 0; row < 4; row++)
      *out++ = inverse_sbox[s[(c - row) & 3] >> (24 - 8 * row) & 255] ^
               key[c] >> (24 - 8 * row);
}
