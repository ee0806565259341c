#include "sha1/sha1.h"

enum { BLOCK_SIZE = 64 };

#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) | (y))))

/// Word t of the message schedule, of which w holds the last sixteen.
static inline uint32_t schedule(uint32_t w[16], const uint8_t *data, int t) {
  if (t < 16)
    return w[t] = load32_be(data + 4 * t);
  return w[t % 16] = rotl32(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^
                                w[(t - 14) % 16] ^ w[t % 16],
                            1);
}

#define STEP(f, k, a, b, c, d, e, t)                                           \
  (e) += schedule(w, data, t) + (k) + f(b, c, d) + rotl32(a, 5);               \
  (b) = rotl32(b, 30)

#define FIVE_STEPS(f, k, t)                                                    \
  STEP(f, k, a, b, c, d, e, t);                                                \
  STEP(f, k, e, a, b, c, d, (t) + 1);                                          \
  STEP(f, k, d, e, a, b, c, (t) + 2);                                          \
  STEP(f, k, c, d, e, a, b, (t) + 3);                                          \
  STEP(f, k, b, c, d, e, a, (t) + 4)

#define ROUND(f, k, t)                                                         \
  FIVE_STEPS(f, k, t);                                                         \
  FIVE_STEPS(f, k, (t) + 5);                                                   \
  FIVE_STEPS(f, k, (t) + 10);                                                  \
  FIVE_STEPS(f, k, (t) + 15)

static void compress(void *state, const uint8_t *data, size_t blocks) {
  uint32_t *hash = state, w[16];
  for (; blocks; blocks--, data += BLOCK_SIZE) {
    uint32_t a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4];
    ROUND(CHOOSE, 0x5a827999, 0);
    ROUND(PARITY, 0x6ed9eba1, 20);
    ROUND(MAJORITY, 0x8f1bbcdc, 40);
    ROUND(PARITY, 0xca62c1d6, 60);
    hash[0] += a;
    hash[1] += b;
    hash[2] += c;
    hash[3] += d;
    hash[4] += e;
  }
}

void sha1_init(sha1_ctx *ctx) {
  *ctx = (sha1_ctx){
      .state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}};
}

void sha1_update(sha1_ctx *ctx, const uint8_t *data, size_t size) {
  hash_update(ctx->state, compress, BLOCK_SIZE, &ctx->input, data, size);
}

void sha1_final(sha1_ctx *ctx, uint8_t *digest) {
  hash_pad(ctx->state, compress, BLOCK_SIZE, &ctx->input, store64_be);
  for (int i = 0; i < 5; i++)
    store32_be(digest + 4 * i, ctx->state[i]);
}
