// The permutation P is folded into the S-boxes. The halves are kept rotated
// left by one bit, so that the expansion E is one more rotation: the inputs of
// the even S-boxes are then the low six bits of each byte, and those of the odd
// ones lie four bits higher.

#include "des/des.h"
#include "common/cbc.h"
#include "des/permutations.h"
#include "des_tables.h"

static const uint8_t permuted_choice_1[56] = {
    57, 49, 41, 33, 25, 17, 9,  1,  58, 50, 42, 34, 26, 18, 10, 2,  59, 51, 43,
    35, 27, 19, 11, 3,  60, 52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7,  62, 54,
    46, 38, 30, 22, 14, 6,  61, 53, 45, 37, 29, 21, 13, 5,  28, 20, 12, 4};

static const uint8_t permuted_choice_2[48] = {
    14, 17, 11, 24, 1,  5,  3,  28, 15, 6,  21, 10, 23, 19, 12, 4,
    26, 8,  16, 7,  27, 20, 13, 2,  41, 52, 31, 37, 47, 55, 30, 40,
    51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};

static const uint8_t left_shifts[16] = {1, 1, 2, 2, 2, 2, 2, 2,
                                        1, 2, 2, 2, 2, 2, 2, 1};

/// Picks bits of a `width`-bit value, which are numbered from 1 at the top.
static uint64_t choose(uint64_t x, int width, const uint8_t *bits, int count) {
  uint64_t chosen = 0;
  for (int i = 0; i < count; i++)
    chosen = chosen << 1 | (x >> (width - bits[i]) & 1);
  return chosen;
}

static uint32_t rotl28(uint32_t x, int n) {
  return (x << n | x >> (28 - n)) & 0xfffffff;
}

static void schedule(const uint8_t key[8], uint32_t forward[32],
                     uint32_t backward[32]) {
  uint64_t cd = choose(load64_be(key), 64, permuted_choice_1, 56);
  uint32_t c = (uint32_t)(cd >> 28), d = cd & 0xfffffff;
  for (int round = 0; round < 16; round++) {
    c = rotl28(c, left_shifts[round]);
    d = rotl28(d, left_shifts[round]);
    uint64_t k = choose((uint64_t)c << 28 | d, 56, permuted_choice_2, 48);
    uint32_t words[2] = {0, 0};
    for (int box = 0; box < 8; box++)
      words[box % 2] = words[box % 2] << 8 | (k >> (42 - 6 * box) & 63);
    memcpy(forward + 2 * round, words, sizeof words);
    memcpy(backward + 2 * (15 - round), words, sizeof words);
  }
}

int des_setkey(des_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 8)
    return -1;
  schedule(key, ctx->encrypt_keys, ctx->decrypt_keys);
  return 0;
}

int des3_setkey(des3_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (key_size != 24)
    return -1;
  schedule(key, ctx->encrypt_keys, ctx->decrypt_keys + 64);
  schedule(key + 8, ctx->decrypt_keys + 32, ctx->encrypt_keys + 32);
  schedule(key + 16, ctx->encrypt_keys + 64, ctx->decrypt_keys);
  return 0;
}

static inline uint32_t f(uint32_t r, const uint32_t k[2]) {
  uint32_t odd = rotr32(r, 4) ^ k[0], even = r ^ k[1];
  return des_sp[1][even >> 24 & 63] ^ des_sp[3][even >> 16 & 63] ^
         des_sp[5][even >> 8 & 63] ^ des_sp[7][even & 63] ^
         des_sp[0][odd >> 24 & 63] ^ des_sp[2][odd >> 16 & 63] ^
         des_sp[4][odd >> 8 & 63] ^ des_sp[6][odd & 63];
}

/// DES `passes` times over. Between two passes the permutations cancel.
#define CRYPT(x, keys, passes)                                                 \
  do {                                                                         \
    const uint32_t *k = keys;                                                  \
    uint32_t l = (x)[0], r = (x)[1];                                           \
    des_initial_permutation(&l, &r);                                           \
    for (int pass = 0; pass < (passes); pass++) {                              \
      for (int round = 0; round < 16; round += 4, k += 8) {                    \
        l ^= f(r, k);                                                          \
        r ^= f(l, k + 2);                                                      \
        l ^= f(r, k + 4);                                                      \
        r ^= f(l, k + 6);                                                      \
      }                                                                        \
      uint32_t t = l;                                                          \
      l = r;                                                                   \
      r = t;                                                                   \
    }                                                                          \
    des_final_permutation(&l, &r);                                             \
    (x)[0] = l;                                                                \
    (x)[1] = r;                                                                \
  } while (0)

static inline void des_encrypt_block(const des_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->encrypt_keys, 1);
}

static inline void des_decrypt_block(const des_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->decrypt_keys, 1);
}

static inline void des3_encrypt_block(const des3_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->encrypt_keys, 3);
}

static inline void des3_decrypt_block(const des3_ctx *ctx, uint32_t x[2]) {
  CRYPT(x, ctx->decrypt_keys, 3);
}

DEFINE_CBC(des, 2, be, des_encrypt_block, des_decrypt_block)
DEFINE_CBC(des3, 2, be, des3_encrypt_block, des3_decrypt_block)
