#include "sm3/sm3.h"

enum { BLOCK_SIZE = 64 };

#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

static inline uint32_t p0(uint32_t x) {
  return x ^ rotl32(x, 9) ^ rotl32(x, 17);
}

static inline uint32_t p1(uint32_t x) {
  return x ^ rotl32(x, 15) ^ rotl32(x, 23);
}

// Word j of the expanded message, of which w holds the last sixteen.
#define W(j) w[(j) & 15]
#define EXPAND(j)                                                              \
  (W(j) = (j) < 16 ? load32_be(data + 4 * (size_t)(j))                         \
                   : p1(W(j) ^ W((j) + 7) ^ rotl32(W((j) + 13), 15)) ^         \
                         rotl32(W((j) + 3), 7) ^ W((j) + 10))

#define STEP(ff, gg, t, a, b, c, d, e, f, g, h, j)                             \
  do {                                                                         \
    uint32_t ss1 = rotl32(rotl32(a, 12) + (e) + rotl32(t, j), 7);              \
    (d) += ff(a, b, c) + (ss1 ^ rotl32(a, 12)) + (W(j) ^ EXPAND((j) + 4));     \
    (h) = p0((h) + gg(e, f, g) + ss1 + W(j));                                  \
    (b) = rotl32(b, 9);                                                        \
    (f) = rotl32(f, 19);                                                       \
  } while (0)

#define FOUR_STEPS(ff, gg, t, j)                                               \
  STEP(ff, gg, t, a, b, c, d, e, f, g, h, j);                                  \
  STEP(ff, gg, t, d, a, b, c, h, e, f, g, (j) + 1);                            \
  STEP(ff, gg, t, c, d, a, b, g, h, e, f, (j) + 2);                            \
  STEP(ff, gg, t, b, c, d, a, f, g, h, e, (j) + 3)

#define SIXTEEN_STEPS(ff, gg, t, j)                                            \
  FOUR_STEPS(ff, gg, t, j);                                                    \
  FOUR_STEPS(ff, gg, t, (j) + 4);                                              \
  FOUR_STEPS(ff, gg, t, (j) + 8);                                              \
  FOUR_STEPS(ff, gg, t, (j) + 12)

static void compress(void *state, const uint8_t *data, size_t blocks) {
  uint32_t *hash = state, w[16];
  for (; blocks; blocks--, data += BLOCK_SIZE) {
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    uint32_t e = hash[4], f = hash[5], g = hash[6], h = hash[7];
    for (int j = 0; j < 4; j++)
      w[j] = load32_be(data + 4 * j);
    SIXTEEN_STEPS(PARITY, PARITY, 0x79cc4519, 0);
    SIXTEEN_STEPS(MAJORITY, CHOOSE, 0x7a879d8a, 16);
    SIXTEEN_STEPS(MAJORITY, CHOOSE, 0x7a879d8a, 32);
    SIXTEEN_STEPS(MAJORITY, CHOOSE, 0x7a879d8a, 48);
    const uint32_t last[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
      hash[i] ^= last[i];
  }
}

void sm3_init(sm3_ctx *ctx) {
  *ctx = (sm3_ctx){.state = {0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600,
                             0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e}};
}

void sm3_update(sm3_ctx *ctx, const uint8_t *data, size_t size) {
  hash_update(ctx->state, compress, BLOCK_SIZE, &ctx->input, data, size);
}

void sm3_final(sm3_ctx *ctx, uint8_t *digest) {
  hash_pad(ctx->state, compress, BLOCK_SIZE, &ctx->input, store64_be);
  for (int i = 0; i < 8; i++)
    store32_be(digest + 4 * i, ctx->state[i]);
}
