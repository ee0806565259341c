// Words are big-endian. One table per byte holds the S-box and the linear map
// L together. Decryption is encryption with the round keys reversed.

#include "sm4/sm4.h"
#include "common/cbc.h"
#include "sm4_tables.h"

/// The transformation T of the rounds.
static inline uint32_t mix(uint32_t x) {
  return sm4_t[0][BYTE(x, 0)] ^ sm4_t[1][BYTE(x, 1)] ^ sm4_t[2][BYTE(x, 2)] ^
         sm4_t[3][BYTE(x, 3)];
}

/// The transformation T' of the key schedule.
static uint32_t mix_key(uint32_t x) {
  uint32_t b = 0;
  for (int i = 0; i < 4; i++)
    b |= (uint32_t)sm4_sbox[BYTE(x, i)] << 8 * i;
  return b ^ rotl32(b, 13) ^ rotl32(b, 23);
}

int sm4_setkey(sm4_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 16)
    return -1;
  uint32_t k[4] = {0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};
  for (int i = 0; i < 4; i++)
    k[i] ^= load32_be(key + 4 * i);
  for (int i = 0; i < 32; i++) {
    k[i % 4] ^=
        mix_key(k[(i + 1) % 4] ^ k[(i + 2) % 4] ^ k[(i + 3) % 4] ^ sm4_ck[i]);
    ctx->keys[i] = k[i % 4];
  }
  return 0;
}

/// The 32 rounds, with the keys from `first` on in steps of `step`, and the
/// final reversal of the words.
#define ROUNDS(x, keys, first, step)                                           \
  do {                                                                         \
    uint32_t a = (x)[0], b = (x)[1], c = (x)[2], d = (x)[3];                   \
    for (int i = 0; i < 32; i += 4) {                                          \
      a ^= mix((keys)[(first) + (step) * i] ^ b ^ c ^ d);                      \
      b ^= mix((keys)[(first) + (step) * (i + 1)] ^ c ^ d ^ a);                \
      c ^= mix((keys)[(first) + (step) * (i + 2)] ^ d ^ a ^ b);                \
      d ^= mix((keys)[(first) + (step) * (i + 3)] ^ a ^ b ^ c);                \
    }                                                                          \
    (x)[0] = d, (x)[1] = c, (x)[2] = b, (x)[3] = a;                            \
  } while (0)

static inline void encrypt(const sm4_ctx *ctx, uint32_t x[4]) {
  ROUNDS(x, ctx->keys, 0, 1);
}

static inline void decrypt(const sm4_ctx *ctx, uint32_t x[4]) {
  ROUNDS(x, ctx->keys, 31, -1);
}

DEFINE_CBC(sm4, 4, be, encrypt, decrypt)
