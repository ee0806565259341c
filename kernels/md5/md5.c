#include "md5/md5.h"
#include "md5_tables.h"

enum { BLOCK_SIZE = 64 };

// The four rounds' functions, and the word of the block that each step takes.
#define F(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define G(x, y, z) (((x) & (z)) + ((y) & ~(z)))
#define H(x, y, z) ((x) ^ (y) ^ (z))
#define I(x, y, z) ((y) ^ ((x) | ~(z)))
#define WORD_F(i) (i)
#define WORD_G(i) ((5 * (i) + 1) % 16)
#define WORD_H(i) ((3 * (i) + 5) % 16)
#define WORD_I(i) (7 * (i) % 16)

#define STEP(f, a, b, c, d, i, s)                                              \
  do {                                                                         \
    uint32_t addend = load32_le(data + 4 * WORD_##f(i)) + md5_sines[i];        \
    (a) = (b) + rotl32((a) + addend + f(b, c, d), s);                          \
  } while (0)

#define FOUR_STEPS(f, i, s0, s1, s2, s3)                                       \
  STEP(f, a, b, c, d, i, s0);                                                  \
  STEP(f, d, a, b, c, (i) + 1, s1);                                            \
  STEP(f, c, d, a, b, (i) + 2, s2);                                            \
  STEP(f, b, c, d, a, (i) + 3, s3)

#define ROUND(f, i, ...)                                                       \
  FOUR_STEPS(f, i, __VA_ARGS__);                                               \
  FOUR_STEPS(f, (i) + 4, __VA_ARGS__);                                         \
  FOUR_STEPS(f, (i) + 8, __VA_ARGS__);                                         \
  FOUR_STEPS(f, (i) + 12, __VA_ARGS__)

static void compress(void *state, const uint8_t *data, size_t blocks) {
  uint32_t *hash = state;
  for (; blocks; blocks--, data += BLOCK_SIZE) {
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    ROUND(F, 0, 7, 12, 17, 22);
    ROUND(G, 16, 5, 9, 14, 20);
    ROUND(H, 32, 4, 11, 16, 23);
    ROUND(I, 48, 6, 10, 15, 21);
    hash[0] += a;
    hash[1] += b;
    hash[2] += c;
    hash[3] += d;
  }
}

void md5_init(md5_ctx *ctx) {
  *ctx = (md5_ctx){.state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}};
}

void md5_update(md5_ctx *ctx, const uint8_t *data, size_t size) {
  hash_update(ctx->state, compress, BLOCK_SIZE, &ctx->input, data, size);
}

void md5_final(md5_ctx *ctx, uint8_t *digest) {
  hash_pad(ctx->state, compress, BLOCK_SIZE, &ctx->input, store64_le);
  for (int i = 0; i < 4; i++)
    store32_le(digest + 4 * i, ctx->state[i]);
}
