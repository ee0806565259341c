// A byte S-box, and MixColumns on four bytes at a time in a word.
#define LOAD_KEY load_le
#include "word_keys.h"

static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};

static uint32_t times_2(uint32_t w) {
  return (w & 0x7f7f7f7f) << 1 ^ ((w & 0x80808080) >> 7) * 0x1b;
}

// Without a multiplication: the difference is 0x7f in each byte that overflows.
static uint32_t times_2_by_mask(uint32_t w) {
  uint32_t high = w & 0x80808080;
  return ((w ^ high) + (w ^ high)) ^ ((high - (high >> 7)) & 0x1b1b1b1b);
}

static uint32_t mix(uint32_t x) {
  uint32_t y = times_2(x) ^ rotl(x, 16);
  return y ^ rotl(x ^ y, 24);
}

static uint32_t unmix(uint32_t x) {
  uint32_t x2 = times_2_by_mask(x), x4 = times_2_by_mask(x2),
           x8 = times_2_by_mask(x4), x9 = x ^ x8;
  return x2 ^ x4 ^ x8 ^ rotl(x2 ^ x9, 24) ^ rotl(x4 ^ x9, 16) ^ rotl(x9, 8);
}

static uint32_t gather(const uint8_t *box, const uint32_t *s, int c, int step) {
  return box[s[c] & 0xff] ^ box[s[(c + step) % 4] >> 8 & 0xff] << 8 ^
         box[s[(c + 2) % 4] >> 16 & 0xff] << 16 ^
         (uint32_t)box[s[(c + 3 * step) % 4] >> 24] << 24;
}

#define BLOCK_FUNCTION(name, box, mix, step)                                   \
  void name(const struct context *ctx, const uint8_t *in, uint8_t *out) {      \
    const uint32_t *key = ctx->rk + 4;                                         \
    uint32_t s[4], t[4];                                                       \
    for (int c = 0; c < 4; c++)                                                \
      s[c] = ctx->rk[c] ^ load_le(in + 4 * c);                                 \
    for (int round = 0;; round += 2, key += 8) {                               \
      for (int c = 0; c < 4; c++)                                              \
        t[c] = mix(gather(box, s, c, step)) ^ key[c];                          \
      if (round == ctx->rounds - 2)                                            \
        break;                                                                 \
      for (int c = 0; c < 4; c++)                                              \
        s[c] = mix(gather(box, t, c, step)) ^ key[4 + c];                      \
    }                                                                          \
    for (int c = 0; c < 4; c++)                                                \
      store_le(out + 4 * c, gather(box, t, c, step) ^ key[4 + c]);             \
  }

BLOCK_FUNCTION(encrypt_block, sbox, mix, 1)
BLOCK_FUNCTION(decrypt_block, inverse_sbox, unmix, 3)
