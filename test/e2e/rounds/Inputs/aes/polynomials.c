// MixColumns as a product of polynomials modulo x^4 + 1, with a multiplication
// that stops at the factor's last bit. ShiftRows turns each row one place at a
// time, and one function serves both directions of each step.
#include <string.h>

#include "byte_keys.h"

#define NB 4

static const uint8_t boxes[2][256] = {{AES_SBOX}, {AES_INVERSE_SBOX}};
static const uint8_t polynomials[2][4] = {{2, 1, 1, 3}, {14, 9, 13, 11}};

enum direction { FORWARD, INVERSE };

static uint8_t multiply(uint8_t a, uint8_t b) {
  unsigned product = 0, x = a;
  while (b) {
    if (b & 1)
      product ^= x;
    x <<= 1;
    if (x > 0xff)
      x ^= 0x11b;
    b >>= 1;
  }
  return product;
}

static void substitute(uint8_t *state, enum direction way) {
  for (uint8_t *p = state; p < state + 4 * NB; p++)
    *p = boxes[way][*p];
}

static void turn_row(uint8_t *row) {
  uint8_t first = row[0];
  for (int c = 0; c < NB - 1; c++)
    row[4 * c] = row[4 * (c + 1)];
  row[4 * (NB - 1)] = first;
}

static void shift_rows(uint8_t *state, enum direction way) {
  for (int r = 1; r < 4; r++)
    for (int n = way == FORWARD ? r : NB - r; n > 0; n--)
      turn_row(state + r);
}

static void mix_columns(uint8_t *state, enum direction way) {
  for (int c = 0; c < NB; c++) {
    uint8_t product[4] = {0};
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++)
        product[(i + j) % 4] ^= multiply(state[4 * c + i], polynomials[way][j]);
    memcpy(state + 4 * c, product, sizeof product);
  }
}

static void add_round_key(uint8_t *state, const struct context *ctx, int n) {
  for (int i = 0; i < 4 * NB; i++)
    state[i] ^= ctx->round_key[4 * NB * n + i];
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t state[4 * NB];
  memcpy(state, in, sizeof state);
  add_round_key(state, ctx, 0);
  for (int n = 1; n < ctx->rounds; n++) {
    substitute(state, FORWARD);
    shift_rows(state, FORWARD);
    mix_columns(state, FORWARD);
    add_round_key(state, ctx, n);
  }
  substitute(state, FORWARD);
  shift_rows(state, FORWARD);
  add_round_key(state, ctx, ctx->rounds);
  memcpy(out, state, sizeof state);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint8_t state[4 * NB];
  memcpy(state, in, sizeof state);
  add_round_key(state, ctx, ctx->rounds);
  for (int n = ctx->rounds - 1; n >= 1; n--) {
    shift_rows(state, INVERSE);
    substitute(state, INVERSE);
    add_round_key(state, ctx, n);
    mix_columns(state, INVERSE);
  }
  shift_rows(state, INVERSE);
  substitute(state, INVERSE);
  add_round_key(state, ctx, 0);
  memcpy(out, state, sizeof state);
}
