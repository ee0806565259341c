#include "rabbit/rabbit.h"

enum { BLOCK_SIZE = 16 };

static const uint32_t increments[3] = {0x4d34d34d, 0xd34d34d3, 0x34d34d34};

static inline uint32_t square_and_fold(uint32_t x) {
  uint64_t square = (uint64_t)x * x;
  return (uint32_t)(square ^ square >> 32);
}

static void xor_blocks(void *context, const uint8_t *in, uint8_t *out,
                       size_t blocks) {
  rabbit_state *saved = context, s = *saved;
  uint32_t *x = s.x, g[8];
  for (; blocks; blocks--, in += BLOCK_SIZE, out += BLOCK_SIZE) {
    for (int j = 0; j < 8; j++) {
      uint64_t sum = (uint64_t)s.c[j] + increments[j % 3] + s.carry;
      s.c[j] = (uint32_t)sum;
      s.carry = (uint32_t)(sum >> 32);
      g[j] = square_and_fold(x[j] + s.c[j]);
    }
    for (int j = 0; j < 8; j += 2) {
      x[j] = g[j] + rotl32(g[(j + 7) % 8], 16) + rotl32(g[(j + 6) % 8], 16);
      x[j + 1] = g[j + 1] + rotl32(g[j], 8) + g[(j + 7) % 8];
    }
    for (int j = 0; j < 8; j += 2)
      xor_word(in, out, j / 2,
               x[j] ^ x[(j + 5) % 8] >> 16 ^ x[(j + 3) % 8] << 16);
  }
  *saved = s;
}

static void iterate_four_times(rabbit_state *s) {
  uint8_t discarded[4 * BLOCK_SIZE] = {0};
  xor_blocks(s, discarded, discarded, 4);
}

/// Joins 16-bit pieces `high` and `low` of a key, counted modulo 8, or of an
/// IV.
static uint32_t join(const uint8_t *bytes, int high, int low) {
  const uint8_t *h = bytes + 2 * (high % 8), *l = bytes + 2 * (low % 8);
  return (uint32_t)h[1] << 24 | (uint32_t)h[0] << 16 | (uint32_t)l[1] << 8 |
         l[0];
}

int rabbit_setkey(rabbit_ctx *ctx, const uint8_t *key, size_t key_size,
                  const uint8_t *iv) {
  if (key_size != 16)
    return -1;
  rabbit_state *s = &ctx->state;
  for (int j = 0; j < 8; j++) {
    s->x[j] = j % 2 ? join(key, j + 5, j + 4) : join(key, j + 1, j);
    s->c[j] = j % 2 ? join(key, j, j + 1) : join(key, j + 4, j + 5);
  }
  s->carry = 0;
  iterate_four_times(s);
  for (int j = 0; j < 8; j++)
    s->c[j] ^= s->x[(j + 4) % 8];

  if (iv) {
    uint32_t words[4] = {join(iv, 1, 0), join(iv, 3, 1), join(iv, 3, 2),
                         join(iv, 2, 0)};
    for (int j = 0; j < 8; j++)
      s->c[j] ^= words[j % 4];
    iterate_four_times(s);
  }
  ctx->spare.left = 0;
  return 0;
}

void rabbit_crypt(rabbit_ctx *ctx, const uint8_t *in, uint8_t *out,
                  size_t size) {
  stream_crypt(&ctx->state, xor_blocks, BLOCK_SIZE, &ctx->spare, in, out, size);
}
