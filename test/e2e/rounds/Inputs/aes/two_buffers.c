// For 8-bit processors: byte tables that hold the S-box times 1, 2 and 3, and a
// state that goes back and forth between two buffers, whose pointers swap.
#include "byte_keys.h"

static const uint8_t s1[256] = {AES_SBOX}, s2[256] = {AES_SBOX_TIMES_2},
                     s3[256] = {AES_SBOX_TIMES_3};
static const uint8_t is[256] = {AES_INVERSE_SBOX};
static const uint8_t m9[256] = {AES_TIMES_9}, mb[256] = {AES_TIMES_11},
                     md[256] = {AES_TIMES_13}, me[256] = {AES_TIMES_14};

static void add_key(uint8_t *to, const uint8_t *from, const uint8_t *key) {
  uint8_t i = 16;
  while (i--)
    to[i] = from[i] ^ key[i];
}

static void mix_column(uint8_t *to, uint8_t a, uint8_t b, uint8_t c,
                       uint8_t d) {
  *to++ = s2[a] ^ s3[b] ^ s1[c] ^ s1[d];
  *to++ = s1[a] ^ s2[b] ^ s3[c] ^ s1[d];
  *to++ = s1[a] ^ s1[b] ^ s2[c] ^ s3[d];
  *to = s3[a] ^ s1[b] ^ s1[c] ^ s2[d];
}

// InvMixColumns, and then the next round's InvShiftRows and InvSubBytes.
static void unmix_column(uint8_t *to, const uint8_t *from, uint8_t at) {
  uint8_t a = from[at], b = from[at + 1], c = from[at + 2], d = from[at + 3];
  to[at] = is[me[a] ^ mb[b] ^ md[c] ^ m9[d]];
  to[(at + 5) & 15] = is[m9[a] ^ me[b] ^ mb[c] ^ md[d]];
  to[(at + 10) & 15] = is[md[a] ^ m9[b] ^ me[c] ^ mb[d]];
  to[(at + 15) & 15] = is[mb[a] ^ md[b] ^ m9[c] ^ me[d]];
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t first[16], second[16], *now = first, *next = second;
  const uint8_t *key = ctx->round_key;
  add_key(now, in, key);
  for (int left = ctx->rounds - 1; left; left--) {
    mix_column(next, now[0], now[5], now[10], now[15]);
    mix_column(next + 4, now[4], now[9], now[14], now[3]);
    mix_column(next + 8, now[8], now[13], now[2], now[7]);
    mix_column(next + 12, now[12], now[1], now[6], now[11]);
    add_key(next, next, key += 16);
    uint8_t *old = now;
    now = next;
    next = old;
  }
  for (uint8_t i = 0, from = 0; i < 16; i++, from = (from + 5) & 15)
    next[i] = s1[now[from]];
  add_key(out, next, key + 16);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t first[16], second[16];
  const uint8_t *key = ctx->round_key + 16 * ctx->rounds;
  add_key(second, in, key);
  for (uint8_t i = 0, to = 0; i < 16; i++, to = (to + 5) & 15)
    first[to] = is[second[i]];
  for (int left = ctx->rounds - 1; left; left--) {
    add_key(second, first, key -= 16);
    for (uint8_t at = 0; at < 16; at += 4)
      unmix_column(first, second, at);
  }
  add_key(out, first, key - 16);
}
