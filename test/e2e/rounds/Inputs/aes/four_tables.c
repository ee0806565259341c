// Four tables of big-endian words, two rounds a trip, and an exit in mid-loop.
// The last round of encryption masks the same tables.
#include "word_keys.h"

static const uint32_t Te0[256] = {AES_ENCRYPT_BE0},
                      Te1[256] = {AES_ENCRYPT_BE1},
                      Te2[256] = {AES_ENCRYPT_BE2},
                      Te3[256] = {AES_ENCRYPT_BE3};
static const uint32_t Td0[256] = {AES_DECRYPT_BE0},
                      Td1[256] = {AES_DECRYPT_BE1},
                      Td2[256] = {AES_DECRYPT_BE2},
                      Td3[256] = {AES_DECRYPT_BE3};
static const uint8_t Td4[256] = {AES_INVERSE_SBOX};

#define COLUMN(T, a, b, c, d)                                                  \
  (T##0 [(a) >> 24] ^ T##1 [((b) >> 16) & 0xff] ^ T##2 [((c) >> 8) & 0xff] ^   \
   T##3 [(d) & 0xff])
#define LAST_E(a, b, c, d)                                                     \
  ((Te2[(a) >> 24] & 0xff000000) ^ (Te3[((b) >> 16) & 0xff] & 0x00ff0000) ^    \
   (Te0[((c) >> 8) & 0xff] & 0x0000ff00) ^ (Te1[(d) & 0xff] & 0x000000ff))
#define LAST_D(a, b, c, d)                                                     \
  (((uint32_t)Td4[(a) >> 24] << 24) ^                                          \
   ((uint32_t)Td4[((b) >> 16) & 0xff] << 16) ^                                 \
   ((uint32_t)Td4[((c) >> 8) & 0xff] << 8) ^ Td4[(d) & 0xff])

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint32_t *rk = ctx->rk;
  uint32_t s0 = load_be(in) ^ rk[0], s1 = load_be(in + 4) ^ rk[1];
  uint32_t s2 = load_be(in + 8) ^ rk[2], s3 = load_be(in + 12) ^ rk[3];
  uint32_t t0, t1, t2, t3;
  for (int r = ctx->rounds >> 1;;) {
    t0 = COLUMN(Te, s0, s1, s2, s3) ^ rk[4];
    t1 = COLUMN(Te, s1, s2, s3, s0) ^ rk[5];
    t2 = COLUMN(Te, s2, s3, s0, s1) ^ rk[6];
    t3 = COLUMN(Te, s3, s0, s1, s2) ^ rk[7];
    rk += 8;
    if (--r == 0)
      break;
    s0 = COLUMN(Te, t0, t1, t2, t3) ^ rk[0];
    s1 = COLUMN(Te, t1, t2, t3, t0) ^ rk[1];
    s2 = COLUMN(Te, t2, t3, t0, t1) ^ rk[2];
    s3 = COLUMN(Te, t3, t0, t1, t2) ^ rk[3];
  }
  store_be(out, LAST_E(t0, t1, t2, t3) ^ rk[0]);
  store_be(out + 4, LAST_E(t1, t2, t3, t0) ^ rk[1]);
  store_be(out + 8, LAST_E(t2, t3, t0, t1) ^ rk[2]);
  store_be(out + 12, LAST_E(t3, t0, t1, t2) ^ rk[3]);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint32_t *rk = ctx->rk;
  uint32_t s0 = load_be(in) ^ rk[0], s1 = load_be(in + 4) ^ rk[1];
  uint32_t s2 = load_be(in + 8) ^ rk[2], s3 = load_be(in + 12) ^ rk[3];
  uint32_t t0, t1, t2, t3;
  for (int r = ctx->rounds >> 1;;) {
    t0 = COLUMN(Td, s0, s3, s2, s1) ^ rk[4];
    t1 = COLUMN(Td, s1, s0, s3, s2) ^ rk[5];
    t2 = COLUMN(Td, s2, s1, s0, s3) ^ rk[6];
    t3 = COLUMN(Td, s3, s2, s1, s0) ^ rk[7];
    rk += 8;
    if (--r == 0)
      break;
    s0 = COLUMN(Td, t0, t3, t2, t1) ^ rk[0];
    s1 = COLUMN(Td, t1, t0, t3, t2) ^ rk[1];
    s2 = COLUMN(Td, t2, t1, t0, t3) ^ rk[2];
    s3 = COLUMN(Td, t3, t2, t1, t0) ^ rk[3];
  }
  store_be(out, LAST_D(t0, t3, t2, t1) ^ rk[0]);
  store_be(out + 4, LAST_D(t1, t0, t3, t2) ^ rk[1]);
  store_be(out + 8, LAST_D(t2, t1, t0, t3) ^ rk[2]);
  store_be(out + 12, LAST_D(t3, t2, t1, t0) ^ rk[3]);
}
