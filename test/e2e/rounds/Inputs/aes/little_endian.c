// Four tables of little-endian words, a key pointer that steps with each word,
// and the state in a local struct that is wiped through a volatile pointer.
#include <string.h>

#define LOAD_KEY load_le
#include "word_keys.h"

static const uint32_t FT[4][256] = {
    {AES_ENCRYPT_LE0}, {AES_ENCRYPT_LE1}, {AES_ENCRYPT_LE2}, {AES_ENCRYPT_LE3}};
static const uint32_t RT[4][256] = {
    {AES_DECRYPT_LE0}, {AES_DECRYPT_LE1}, {AES_DECRYPT_LE2}, {AES_DECRYPT_LE3}};
static const uint8_t FS[256] = {AES_SBOX}, RS[256] = {AES_INVERSE_SBOX};

static void *(*const volatile wipe)(void *, int, size_t) = memset;

#define BYTE(x, n) ((uint8_t)((x) >> (8 * (n))))
#define MIXED(T, y, i, step)                                                   \
  (T[0][BYTE(y[i], 0)] ^ T[1][BYTE(y[((i) + (step)) % 4], 1)] ^                \
   T[2][BYTE(y[((i) + 2) % 4], 2)] ^ T[3][BYTE(y[((i) + 3 * (step)) % 4], 3)])
#define PLAIN(S, y, i, step)                                                   \
  ((uint32_t)S[BYTE(y[i], 0)] |                                                \
   (uint32_t)S[BYTE(y[((i) + (step)) % 4], 1)] << 8 |                          \
   (uint32_t)S[BYTE(y[((i) + 2) % 4], 2)] << 16 |                              \
   (uint32_t)S[BYTE(y[((i) + 3 * (step)) % 4], 3)] << 24)
#define ROUND(F, T, x, y, step)                                                \
  do {                                                                         \
    x[0] = *rk++ ^ F(T, y, 0, step);                                           \
    x[1] = *rk++ ^ F(T, y, 1, step);                                           \
    x[2] = *rk++ ^ F(T, y, 2, step);                                           \
    x[3] = *rk++ ^ F(T, y, 3, step);                                           \
  } while (0)

#define BLOCK_FUNCTION(name, T, S, step)                                       \
  void name(const struct context *ctx, const uint8_t *in, uint8_t *out) {      \
    const uint32_t *rk = ctx->rk;                                              \
    struct {                                                                   \
      uint32_t x[4], y[4];                                                     \
    } t;                                                                       \
    for (int i = 0; i < 4; i++)                                                \
      t.x[i] = load_le(in + 4 * i) ^ *rk++;                                    \
    for (int i = (ctx->rounds >> 1) - 1; i > 0; i--) {                         \
      ROUND(MIXED, T, t.y, t.x, step);                                         \
      ROUND(MIXED, T, t.x, t.y, step);                                         \
    }                                                                          \
    ROUND(MIXED, T, t.y, t.x, step);                                           \
    ROUND(PLAIN, S, t.x, t.y, step);                                           \
    for (int i = 0; i < 4; i++)                                                \
      store_le(out + 4 * i, t.x[i]);                                           \
    wipe(&t, 0, sizeof t);                                                     \
  }

BLOCK_FUNCTION(encrypt_block, FT, FS, 1)
BLOCK_FUNCTION(decrypt_block, RT, RS, 3)
