// A block is sixteen steps. The entries that they look back at are kept in a
// window w, so that only the last step's look ahead can wrap around the table.

#include "hc128/hc128.h"

enum { BLOCK_SIZE = 64 };

static uint32_t f1(uint32_t x) { return rotr32(x, 7) ^ rotr32(x, 18) ^ x >> 3; }

static uint32_t f2(uint32_t x) {
  return rotr32(x, 17) ^ rotr32(x, 19) ^ x >> 10;
}

static inline uint32_t g1(uint32_t x, uint32_t y, uint32_t z) {
  return (rotr32(x, 10) ^ rotr32(z, 23)) + rotr32(y, 8);
}

static inline uint32_t g2(uint32_t x, uint32_t y, uint32_t z) {
  return (rotl32(x, 10) ^ rotl32(z, 23)) + rotl32(y, 8);
}

static inline uint32_t h(const uint32_t table[512], uint32_t x) {
  return table[BYTE(x, 0)] + table[256 + BYTE(x, 2)];
}

int hc128_setkey(hc128_ctx *ctx, const uint8_t *key, size_t key_size,
                 const uint8_t *iv) {
  if (key_size != 16)
    return -1;
  uint32_t w[16], *p = ctx->p, *q = ctx->q;
  for (int i = 0; i < 8; i++) {
    w[i] = load32_le(key + 4 * (i % 4));
    w[i + 8] = load32_le(iv + 4 * (i % 4));
  }
  for (uint32_t i = 16; i < 1280; i++) {
    w[i % 16] +=
        f2(w[(i - 2) % 16]) + w[(i - 7) % 16] + f1(w[(i - 15) % 16]) + i;
    if (i >= 768)
      q[i - 768] = w[i % 16];
    else if (i >= 256)
      p[i - 256] = w[i % 16];
  }

  // Run 1024 steps, whose output replaces the entries.
  for (unsigned j = 0; j < 512; j++)
    p[j] = (p[j] + g1(p[(j - 3) % 512], p[(j - 10) % 512], p[(j + 1) % 512])) ^
           h(q, p[(j - 12) % 512]);
  for (unsigned j = 0; j < 512; j++)
    q[j] = (q[j] + g2(q[(j - 3) % 512], q[(j - 10) % 512], q[(j + 1) % 512])) ^
           h(p, q[(j - 12) % 512]);
  ctx->step = 0;
  ctx->spare.left = 0;
  return 0;
}

#define STEP(g, table, other, i)                                               \
  do {                                                                         \
    uint32_t ahead = (i) < 15 ? here[(i) + 1] : (table)[(j + 16) % 512];       \
    here[i] = w[i] = entry + g(w[((i) + 13) % 16], w[((i) + 6) % 16], ahead);  \
    xor_word(in, out, i, h(other, w[((i) + 4) % 16]) ^ w[i]);                  \
    entry = ahead;                                                             \
  } while (0)

#define FOUR_STEPS(g, table, other, i)                                         \
  STEP(g, table, other, i);                                                    \
  STEP(g, table, other, (i) + 1);                                              \
  STEP(g, table, other, (i) + 2);                                              \
  STEP(g, table, other, (i) + 3)

#define BLOCK(g, table, other)                                                 \
  do {                                                                         \
    uint32_t w[16], *here = (table) + j, entry = *here;                        \
    memcpy(w, (table) + (j - 16) % 512, sizeof w);                             \
    FOUR_STEPS(g, table, other, 0);                                            \
    FOUR_STEPS(g, table, other, 4);                                            \
    FOUR_STEPS(g, table, other, 8);                                            \
    FOUR_STEPS(g, table, other, 12);                                           \
  } while (0)

static void xor_blocks(void *context, const uint8_t *in, uint8_t *out,
                       size_t blocks) {
  hc128_ctx *ctx = context;
  unsigned step = ctx->step;
  for (; blocks; blocks--, in += BLOCK_SIZE, out += BLOCK_SIZE) {
    unsigned j = step % 512;
    if (step < 512)
      BLOCK(g1, ctx->p, ctx->q);
    else
      BLOCK(g2, ctx->q, ctx->p);
    step = (step + 16) % 1024;
  }
  ctx->step = step;
}

void hc128_crypt(hc128_ctx *ctx, const uint8_t *in, uint8_t *out, size_t size) {
  stream_crypt(ctx, xor_blocks, BLOCK_SIZE, &ctx->spare, in, out, size);
}
