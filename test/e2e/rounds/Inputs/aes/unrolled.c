// Every round written out, with tests of the key's size before the last ones.
// The last round masks a table that has the S-box in all four bytes.
#include "word_keys.h"

static const uint32_t E0[256] = {AES_ENCRYPT_BE0}, E1[256] = {AES_ENCRYPT_BE1},
                      E2[256] = {AES_ENCRYPT_BE2}, E3[256] = {AES_ENCRYPT_BE3},
                      E4[256] = {AES_SBOX_WORDS};
static const uint32_t D0[256] = {AES_DECRYPT_BE0}, D1[256] = {AES_DECRYPT_BE1},
                      D2[256] = {AES_DECRYPT_BE2}, D3[256] = {AES_DECRYPT_BE3},
                      D4[256] = {AES_INVERSE_SBOX_WORDS};

#define B(x, n) (((x) >> (8 * (n))) & 255)
#define INNER(T, a, b, c, d)                                                   \
  (T##0 [B(a, 3)] ^ T##1 [B(b, 2)] ^ T##2 [B(c, 1)] ^ T##3 [B(d, 0)])
#define FINAL(T, a, b, c, d)                                                   \
  ((T##4 [B(a, 3)] & 0xff000000) | (T##4 [B(b, 2)] & 0xff0000) |               \
   (T##4 [B(c, 1)] & 0xff00) | (T##4 [B(d, 0)] & 0xff))

#define ENCRYPT(F, to, s, n)                                                   \
  to##0 = F(E, s##0, s##1, s##2, s##3) ^ rk[4 * (n)];                          \
  to##1 = F(E, s##1, s##2, s##3, s##0) ^ rk[4 * (n) + 1];                      \
  to##2 = F(E, s##2, s##3, s##0, s##1) ^ rk[4 * (n) + 2];                      \
  to##3 = F(E, s##3, s##0, s##1, s##2) ^ rk[4 * (n) + 3]

#define DECRYPT(F, to, s, n)                                                   \
  to##0 = F(D, s##0, s##3, s##2, s##1) ^ rk[4 * (n)];                          \
  to##1 = F(D, s##1, s##0, s##3, s##2) ^ rk[4 * (n) + 1];                      \
  to##2 = F(D, s##2, s##1, s##0, s##3) ^ rk[4 * (n) + 2];                      \
  to##3 = F(D, s##3, s##2, s##1, s##0) ^ rk[4 * (n) + 3]

#define BLOCK_FUNCTION(name, ROUND)                                            \
  void name(const struct context *ctx, const uint8_t *in, uint8_t *out) {      \
    const uint32_t *rk = ctx->rk;                                              \
    uint32_t s0 = load_be(in) ^ rk[0], s1 = load_be(in + 4) ^ rk[1];           \
    uint32_t s2 = load_be(in + 8) ^ rk[2], s3 = load_be(in + 12) ^ rk[3];      \
    uint32_t t0, t1, t2, t3;                                                   \
    ROUND(INNER, t, s, 1);                                                     \
    ROUND(INNER, s, t, 2);                                                     \
    ROUND(INNER, t, s, 3);                                                     \
    ROUND(INNER, s, t, 4);                                                     \
    ROUND(INNER, t, s, 5);                                                     \
    ROUND(INNER, s, t, 6);                                                     \
    ROUND(INNER, t, s, 7);                                                     \
    ROUND(INNER, s, t, 8);                                                     \
    ROUND(INNER, t, s, 9);                                                     \
    if (ctx->rounds > 10) {                                                    \
      ROUND(INNER, s, t, 10);                                                  \
      ROUND(INNER, t, s, 11);                                                  \
      if (ctx->rounds > 12) {                                                  \
        ROUND(INNER, s, t, 12);                                                \
        ROUND(INNER, t, s, 13);                                                \
      }                                                                        \
    }                                                                          \
    rk += ctx->rounds << 2;                                                    \
    ROUND(FINAL, s, t, 0);                                                     \
    store_be(out, s0);                                                         \
    store_be(out + 4, s1);                                                     \
    store_be(out + 8, s2);                                                     \
    store_be(out + 12, s3);                                                    \
  }

BLOCK_FUNCTION(encrypt_block, ENCRYPT)
BLOCK_FUNCTION(decrypt_block, DECRYPT)
