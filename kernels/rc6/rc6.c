#include "rc6/rc6.h"
#include "common/cbc.h"
#include "rc5/schedule.h"

enum { ROUNDS = 20 };

int rc6_setkey(rc6_ctx *ctx, const uint8_t *key, size_t key_size) {
  return rc5_schedule(ctx->s, 2 * ROUNDS + 4, key, key_size);
}

static inline uint32_t f(uint32_t x) { return rotl32(x * (2 * x + 1), 5); }

#define ROUND(a, b, c, d, i)                                                   \
  do {                                                                         \
    uint32_t t = f(b), u = f(d);                                               \
    (a) = rotl32((a) ^ t, u) + s[2 * (i)];                                     \
    (c) = rotl32((c) ^ u, t) + s[2 * (i) + 1];                                 \
  } while (0)

#define INVERSE_ROUND(a, b, c, d, i)                                           \
  do {                                                                         \
    uint32_t t = f(b), u = f(d);                                               \
    (a) = rotr32((a) - s[2 * (i)], u) ^ t;                                     \
    (c) = rotr32((c) - s[2 * (i) + 1], t) ^ u;                                 \
  } while (0)

static inline void encrypt_block(const rc6_ctx *ctx, uint32_t x[4]) {
  const uint32_t *s = ctx->s;
  uint32_t a = x[0], b = x[1] + s[0], c = x[2], d = x[3] + s[1];
  for (int i = 1; i <= ROUNDS; i += 4) {
    ROUND(a, b, c, d, i);
    ROUND(b, c, d, a, i + 1);
    ROUND(c, d, a, b, i + 2);
    ROUND(d, a, b, c, i + 3);
  }
  x[0] = a + s[2 * ROUNDS + 2];
  x[1] = b;
  x[2] = c + s[2 * ROUNDS + 3];
  x[3] = d;
}

static inline void decrypt_block(const rc6_ctx *ctx, uint32_t x[4]) {
  const uint32_t *s = ctx->s;
  uint32_t a = x[0] - s[2 * ROUNDS + 2], b = x[1];
  uint32_t c = x[2] - s[2 * ROUNDS + 3], d = x[3];
  for (int i = ROUNDS; i >= 1; i -= 4) {
    INVERSE_ROUND(d, a, b, c, i);
    INVERSE_ROUND(c, d, a, b, i - 1);
    INVERSE_ROUND(b, c, d, a, i - 2);
    INVERSE_ROUND(a, b, c, d, i - 3);
  }
  x[0] = a;
  x[1] = b - s[0];
  x[2] = c;
  x[3] = d - s[1];
}

DEFINE_CBC(rc6, 4, le, encrypt_block, decrypt_block)
