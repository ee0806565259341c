// Unions in place of shifts: the state is written as words and read as bytes,
// and the last round takes single bytes out of the entries of the round tables.
#include <string.h>

#define LOAD_KEY load_le
#include "word_keys.h"

typedef union {
  uint32_t word;
  uint8_t byte[4];
} column;

static const struct {
  column forward[4][256], backward[4][256];
  uint8_t inverse_sbox[256];
} tables = {{{AES_ENCRYPT_LE0},
             {AES_ENCRYPT_LE1},
             {AES_ENCRYPT_LE2},
             {AES_ENCRYPT_LE3}},
            {{AES_DECRYPT_LE0},
             {AES_DECRYPT_LE1},
             {AES_DECRYPT_LE2},
             {AES_DECRYPT_LE3}},
            {AES_INVERSE_SBOX}};

// For each column, those from which its rows come.
static const int forward_from[4][4] = {
    {0, 1, 2, 3}, {1, 2, 3, 0}, {2, 3, 0, 1}, {3, 0, 1, 2}};
static const int backward_from[4][4] = {
    {0, 3, 2, 1}, {1, 0, 3, 2}, {2, 1, 0, 3}, {3, 2, 1, 0}};

static void add_key(column *to, const column *from, const uint32_t *key) {
  for (int c = 0; c < 4; c++)
    to[c].word = from[c].word ^ key[c];
}

static void inner_rounds(column *a, column *t, const struct context *ctx,
                         const column (*T)[256], const int (*from)[4]) {
  int r = 0;
  do {
    add_key(t, a, ctx->rk + 4 * r);
    for (int c = 0; c < 4; c++)
      a[c].word =
          T[0][t[from[c][0]].byte[0]].word ^ T[1][t[from[c][1]].byte[1]].word ^
          T[2][t[from[c][2]].byte[2]].word ^ T[3][t[from[c][3]].byte[3]].word;
  } while (++r < ctx->rounds - 1);
  add_key(t, a, ctx->rk + 4 * r);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  column a[4], t[4];
  memcpy(a, in, 16);
  inner_rounds(a, t, ctx, tables.forward, forward_from);
  for (int c = 0; c < 4; c++)
    for (int r = 0; r < 4; r++)
      a[c].byte[r] = tables.forward[0][t[forward_from[c][r]].byte[r]].byte[1];
  add_key(a, a, ctx->rk + 4 * ctx->rounds);
  memcpy(out, a, 16);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  column a[4], t[4];
  memcpy(a, in, 16);
  inner_rounds(a, t, ctx, tables.backward, backward_from);
  for (int c = 0; c < 4; c++)
    for (int r = 0; r < 4; r++)
      a[c].byte[r] = tables.inverse_sbox[t[backward_from[c][r]].byte[r]];
  add_key(a, a, ctx->rk + 4 * ctx->rounds);
  memcpy(out, a, 16);
}
