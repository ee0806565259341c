// Each row of the state is a word, so ShiftRows is three rotates and MixColumns
// works on all four columns at once. The round keys are stored by rows too.
#include "cipher.h"

struct context {
  uint32_t rk[15][4];
  int rounds;
};

static const uint8_t sbox[256] = {AES_SBOX}, inv_sbox[256] = {AES_INVERSE_SBOX};

static void to_rows(uint32_t row[4], const uint8_t *block) {
  for (int r = 0; r < 4; r++)
    row[r] = block[r] | block[r + 4] << 8 | block[r + 8] << 16 |
             (uint32_t)block[r + 12] << 24;
}

static void from_rows(uint8_t *block, const uint32_t row[4]) {
  for (int c = 0; c < 4; c++)
    for (int r = 0; r < 4; r++)
      *block++ = row[r] >> 8 * c;
}

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  uint8_t schedule[240];
  ctx->rounds = aes_schedule(schedule, key, bits);
  for (int i = 0; i <= ctx->rounds; i++)
    to_rows(ctx->rk[i], schedule + 16 * i);
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  set_encrypt_key(ctx, key, bits);
}

static uint32_t sub_word(const uint8_t *box, uint32_t w) {
  return box[w & 0xff] | box[w >> 8 & 0xff] << 8 | box[w >> 16 & 0xff] << 16 |
         (uint32_t)box[w >> 24] << 24;
}

static uint32_t twice(uint32_t w) {
  uint32_t high = w & 0x80808080;
  return (w ^ high) << 1 ^ ((high - (high >> 7)) & 0x1b1b1b1b);
}

static void sub_and_shift(uint32_t s[4], const uint8_t *box, int step) {
  s[0] = sub_word(box, s[0]);
  for (int r = 1; r < 4; r++)
    s[r] = rotl(sub_word(box, s[r]), step * r % 32);
}

static void mix(uint32_t s[4]) {
  uint32_t all = s[0] ^ s[1] ^ s[2] ^ s[3], first = s[0];
  s[0] ^= all ^ twice(s[0] ^ s[1]);
  s[1] ^= all ^ twice(s[1] ^ s[2]);
  s[2] ^= all ^ twice(s[2] ^ s[3]);
  s[3] ^= all ^ twice(s[3] ^ first);
}

static void unmix(uint32_t s[4]) {
  uint32_t even = twice(twice(s[0] ^ s[2])), odd = twice(twice(s[1] ^ s[3]));
  s[0] ^= even;
  s[1] ^= odd;
  s[2] ^= even;
  s[3] ^= odd;
  mix(s);
}

static void add_key(uint32_t s[4], const uint32_t k[4]) {
  for (int r = 0; r < 4; r++)
    s[r] ^= k[r];
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint32_t s[4];
  int round;
  to_rows(s, in);
  for (round = 0; round < ctx->rounds - 1; round++) {
    add_key(s, ctx->rk[round]);
    sub_and_shift(s, sbox, 24);
    mix(s);
  }
  add_key(s, ctx->rk[round]);
  sub_and_shift(s, sbox, 24);
  add_key(s, ctx->rk[round + 1]);
  from_rows(out, s);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint32_t s[4];
  to_rows(s, in);
  add_key(s, ctx->rk[ctx->rounds]);
  sub_and_shift(s, inv_sbox, 8);
  for (int round = ctx->rounds - 1; round > 0; round--) {
    add_key(s, ctx->rk[round]);
    unmix(s);
    sub_and_shift(s, inv_sbox, 8);
  }
  add_key(s, ctx->rk[0]);
  from_rows(out, s);
}
