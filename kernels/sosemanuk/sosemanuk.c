// A block is twenty steps, after which the ten cells of the shift register are
// back in their places and the output has come in whole groups of four.

#include "sosemanuk/sosemanuk.h"
#include "serpent/rounds.h"
#include "sosemanuk_tables.h"

enum { BLOCK_SIZE = 80 };

int sosemanuk_setkey(sosemanuk_ctx *ctx, const uint8_t *key, size_t key_size,
                     const uint8_t *iv) {
  uint32_t k[25][4], x[4], *s = ctx->s;
  if (serpent_schedule(k, 25, key, key_size))
    return -1;
  for (int i = 0; i < 4; i++)
    x[i] = load32_le(iv + 4 * i);
  for (unsigned round = 1; round <= 24; round++) {
    serpent_mix_key(x, k[round - 1]);
    serpent_sbox(round - 1, x);
    serpent_transform(x);
    if (round == 12) {
      for (int i = 0; i < 4; i++)
        s[9 - i] = x[i];
    } else if (round == 18) {
      ctx->r1 = x[0];
      s[4] = x[1];
      ctx->r2 = x[2];
      s[5] = x[3];
    }
  }
  serpent_mix_key(x, k[24]);
  for (int i = 0; i < 4; i++)
    s[3 - i] = x[i];
  ctx->spare.left = 0;
  return 0;
}

static inline uint32_t times_alpha(uint32_t w) {
  return w << 8 ^ sosemanuk_mul_alpha[w >> 24];
}

static inline uint32_t over_alpha(uint32_t w) {
  return w >> 8 ^ sosemanuk_div_alpha[w & 0xff];
}

#define S(t) s[(t) % 10]

#define STEP(t)                                                                \
  do {                                                                         \
    uint32_t sum = r2 + (S((t) + 1) ^ (S((t) + 8) & -(r1 & 1)));               \
    r2 = rotl32(r1 * 0x54655307, 7);                                           \
    r1 = sum;                                                                  \
    f[(t) % 4] = (S((t) + 9) + r1) ^ r2;                                       \
    dropped[(t) % 4] = S(t);                                                   \
    S(t) = S((t) + 9) ^ over_alpha(S((t) + 3)) ^ times_alpha(S(t));            \
  } while (0)

#define FOUR_STEPS(t)                                                          \
  do {                                                                         \
    uint32_t f[4], dropped[4];                                                 \
    STEP(t);                                                                   \
    STEP((t) + 1);                                                             \
    STEP((t) + 2);                                                             \
    STEP((t) + 3);                                                             \
    serpent_s2(f);                                                             \
    for (int i = 0; i < 4; i++)                                                \
      xor_word(in, out, (t) + i, f[i] ^ dropped[i]);                           \
  } while (0)

static void xor_blocks(void *context, const uint8_t *in, uint8_t *out,
                       size_t blocks) {
  sosemanuk_ctx *ctx = context;
  uint32_t s[10], r1 = ctx->r1, r2 = ctx->r2;
  memcpy(s, ctx->s, sizeof s);
  for (; blocks; blocks--, in += BLOCK_SIZE, out += BLOCK_SIZE) {
    FOUR_STEPS(0);
    FOUR_STEPS(4);
    FOUR_STEPS(8);
    FOUR_STEPS(12);
    FOUR_STEPS(16);
  }
  memcpy(ctx->s, s, sizeof s);
  ctx->r1 = r1;
  ctx->r2 = r2;
}

void sosemanuk_crypt(sosemanuk_ctx *ctx, const uint8_t *in, uint8_t *out,
                     size_t size) {
  stream_crypt(ctx, xor_blocks, BLOCK_SIZE, &ctx->spare, in, out, size);
}
