// Tables of words, four rounds at a time. Encryption has four tables and a
// loop. Decryption is written out, with one table and rotates, and with the
// byte S-box in its first and last rounds.
#include <stdint.h>

typedef uint32_t word;
#include "sm4_keys.h"

static const word T0[256] = {SM4_ROUND0}, T1[256] = {SM4_ROUND1},
                  T2[256] = {SM4_ROUND2}, T3[256] = {SM4_ROUND3};
static const uint8_t S[256] = {SM4_SBOX};

static inline word four_tables(word x) {
  return T0[x >> 24] ^ T1[(uint8_t)(x >> 16)] ^ T2[(uint8_t)(x >> 8)] ^
         T3[(uint8_t)x];
}

static inline word one_table(word x) {
  return T0[x >> 24] ^ rotl(T0[(uint8_t)(x >> 16)], 24) ^
         rotl(T0[(uint8_t)(x >> 8)], 16) ^ rotl(T0[(uint8_t)x], 8);
}

static inline word small_table(word x) {
  word t = 0;
  for (int shift = 0; shift < 32; shift += 8)
    t |= (word)S[(uint8_t)(x >> shift)] << shift;
  return t ^ rotl(t, 24) ^ rotl(t ^ rotl(t, 8) ^ rotl(t, 16), 2);
}

#define ROUNDS(F, k)                                                           \
  do {                                                                         \
    b0 ^= F(b1 ^ b2 ^ b3 ^ ctx->rk[k]);                                        \
    b1 ^= F(b0 ^ b2 ^ b3 ^ ctx->rk[(k) + 1]);                                  \
    b2 ^= F(b0 ^ b1 ^ b3 ^ ctx->rk[(k) + 2]);                                  \
    b3 ^= F(b0 ^ b1 ^ b2 ^ ctx->rk[(k) + 3]);                                  \
  } while (0)

static inline void store_block(uint8_t *out, word a, word b, word c, word d) {
  store_be(out, a);
  store_be(out + 4, b);
  store_be(out + 8, c);
  store_be(out + 12, d);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  word b0 = load_be(in), b1 = load_be(in + 4), b2 = load_be(in + 8),
       b3 = load_be(in + 12);
  for (int i = 0; i < 32; i += 4)
    ROUNDS(four_tables, i);
  store_block(out, b3, b2, b1, b0);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  word b0 = load_be(in), b1 = load_be(in + 4), b2 = load_be(in + 8),
       b3 = load_be(in + 12);
  ROUNDS(small_table, 0);
  ROUNDS(one_table, 4);
  ROUNDS(one_table, 8);
  ROUNDS(one_table, 12);
  ROUNDS(one_table, 16);
  ROUNDS(one_table, 20);
  ROUNDS(one_table, 24);
  ROUNDS(small_table, 28);
  store_block(out, b3, b2, b1, b0);
}
