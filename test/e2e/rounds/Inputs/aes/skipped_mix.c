// One loop for all rounds, which skips MixColumns in the last. ShiftRows is a
// table of positions, and InvMixColumns a correction followed by MixColumns.
#include <string.h>

#include "byte_keys.h"

static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};
static const uint8_t shifted[16] = {0, 5,  10, 15, 4,  9, 14, 3,
                                    8, 13, 2,  7,  12, 1, 6,  11};

static uint8_t xtime(uint8_t x) { return x & 0x80 ? (x << 1) ^ 0x1b : x << 1; }

static void mix(uint8_t *s) {
  for (int i = 0; i < 16; i += 4) {
    uint8_t a = s[i], b = s[i + 1], c = s[i + 2], d = s[i + 3];
    s[i] = xtime(a) ^ xtime(b) ^ b ^ c ^ d;
    s[i + 1] = a ^ xtime(b) ^ xtime(c) ^ c ^ d;
    s[i + 2] = a ^ b ^ xtime(c) ^ xtime(d) ^ d;
    s[i + 3] = xtime(a) ^ a ^ b ^ c ^ xtime(d);
  }
}

static void unmix(uint8_t *s) {
  for (int i = 0; i < 16; i += 4) {
    uint8_t even = xtime(xtime(s[i] ^ s[i + 2])),
            odd = xtime(xtime(s[i + 1] ^ s[i + 3]));
    s[i] ^= even;
    s[i + 1] ^= odd;
    s[i + 2] ^= even;
    s[i + 3] ^= odd;
  }
  mix(s);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t s[16], t[16];
  for (int i = 0; i < 16; i++)
    s[i] = in[i] ^ ctx->round_key[i];
  for (int round = 1; round <= ctx->rounds; round++) {
    for (int i = 0; i < 16; i++)
      t[i] = sbox[s[shifted[i]]];
    if (round != ctx->rounds)
      mix(t);
    for (int i = 0; i < 16; i++)
      s[i] = t[i] ^ ctx->round_key[16 * round + i];
  }
  memcpy(out, s, 16);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t s[16], t[16];
  for (int i = 0; i < 16; i++)
    s[i] = in[i] ^ ctx->round_key[16 * ctx->rounds + i];
  for (int round = ctx->rounds - 1; round >= 0; round--) {
    for (int i = 0; i < 16; i++)
      t[shifted[i]] = inverse_sbox[s[i]];
    for (int i = 0; i < 16; i++)
      s[i] = t[i] ^ ctx->round_key[16 * round + i];
    if (round != 0)
      unmix(s);
  }
  memcpy(out, s, 16);
}
