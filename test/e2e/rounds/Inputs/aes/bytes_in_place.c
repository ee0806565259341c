// Bytes, with the state in the caller's buffer, each step in a helper, and an
// exit in mid-round. Products are chains of xtime.
#include <string.h>

#include "byte_keys.h"

typedef uint8_t state_t[4][4];

static const uint8_t sbox[256] = {AES_SBOX}, rsbox[256] = {AES_INVERSE_SBOX};

static void add_round_key(uint8_t round, state_t *state, const uint8_t *keys) {
  for (uint8_t c = 0; c < 4; ++c)
    for (uint8_t r = 0; r < 4; ++r)
      (*state)[c][r] ^= keys[round * 16 + c * 4 + r];
}

static void sub_bytes(state_t *state, const uint8_t *box) {
  for (uint8_t r = 0; r < 4; ++r)
    for (uint8_t c = 0; c < 4; ++c)
      (*state)[c][r] = box[(*state)[c][r]];
}

static void rotate_row(state_t *state, int r, int a, int b, int c) {
  uint8_t first = (*state)[0][r];
  (*state)[0][r] = (*state)[a][r];
  (*state)[a][r] = (*state)[b][r];
  (*state)[b][r] = (*state)[c][r];
  (*state)[c][r] = first;
}

// The rows `left` and `right` move by one place, and row 2 by two.
static void shift_rows(state_t *state, int left, int right) {
  rotate_row(state, left, 1, 2, 3);
  for (int c = 0; c < 2; c++) {
    uint8_t byte = (*state)[c][2];
    (*state)[c][2] = (*state)[c + 2][2];
    (*state)[c + 2][2] = byte;
  }
  rotate_row(state, right, 3, 2, 1);
}

static uint8_t xtime(uint8_t x) { return (x << 1) ^ (((x >> 7) & 1) * 0x1b); }

static void mix_columns(state_t *state) {
  for (uint8_t c = 0; c < 4; ++c) {
    uint8_t *column = (*state)[c], first = column[0];
    uint8_t all = column[0] ^ column[1] ^ column[2] ^ column[3];
    column[0] ^= xtime(column[0] ^ column[1]) ^ all;
    column[1] ^= xtime(column[1] ^ column[2]) ^ all;
    column[2] ^= xtime(column[2] ^ column[3]) ^ all;
    column[3] ^= xtime(column[3] ^ first) ^ all;
  }
}

#define TIMES(x, y)                                                            \
  ((((y) & 1) * (x)) ^ (((y) >> 1 & 1) * xtime(x)) ^                           \
   (((y) >> 2 & 1) * xtime(xtime(x))) ^                                        \
   (((y) >> 3 & 1) * xtime(xtime(xtime(x)))))

static void unmix_columns(state_t *state) {
  for (int i = 0; i < 4; ++i) {
    uint8_t a = (*state)[i][0], b = (*state)[i][1], c = (*state)[i][2],
            d = (*state)[i][3];
    (*state)[i][0] = TIMES(a, 14) ^ TIMES(b, 11) ^ TIMES(c, 13) ^ TIMES(d, 9);
    (*state)[i][1] = TIMES(a, 9) ^ TIMES(b, 14) ^ TIMES(c, 11) ^ TIMES(d, 13);
    (*state)[i][2] = TIMES(a, 13) ^ TIMES(b, 9) ^ TIMES(c, 14) ^ TIMES(d, 11);
    (*state)[i][3] = TIMES(a, 11) ^ TIMES(b, 13) ^ TIMES(c, 9) ^ TIMES(d, 14);
  }
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  state_t *state = memmove(out, in, 16);
  uint8_t rounds = ctx->rounds;
  add_round_key(0, state, ctx->round_key);
  for (uint8_t round = 1;; ++round) {
    sub_bytes(state, sbox);
    shift_rows(state, 1, 3);
    if (round == rounds)
      break;
    mix_columns(state);
    add_round_key(round, state, ctx->round_key);
  }
  add_round_key(rounds, state, ctx->round_key);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  state_t *state = memmove(out, in, 16);
  add_round_key(ctx->rounds, state, ctx->round_key);
  for (uint8_t round = ctx->rounds - 1;; --round) {
    shift_rows(state, 3, 1);
    sub_bytes(state, rsbox);
    add_round_key(round, state, ctx->round_key);
    if (round == 0)
      break;
    unmix_columns(state);
  }
}
