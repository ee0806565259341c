// Signed ints in a struct, with remainders in place of masks, and a switch on
// each coefficient of the matrix. Decryption skips the mix in its first trip.
#include "byte_keys.h"

struct matrix {
  int cell[4][4];
};

static const int sbox[256] = {AES_SBOX}, inverse_sbox[256] = {AES_INVERSE_SBOX};
static const struct matrix mixing = {
    {{2, 3, 1, 1}, {1, 2, 3, 1}, {1, 1, 2, 3}, {3, 1, 1, 2}}};
static const struct matrix unmixing = {
    {{14, 11, 13, 9}, {9, 14, 11, 13}, {13, 9, 14, 11}, {11, 13, 9, 14}}};

static int twice(int x) { return x < 128 ? 2 * x : (2 * x % 256) ^ 27; }

static int times(int coefficient, int x) {
  switch (coefficient) {
  case 2:
    return twice(x);
  case 3:
    return twice(x) ^ x;
  case 9:
    return twice(twice(twice(x))) ^ x;
  case 11:
    return twice(twice(twice(x)) ^ x) ^ x;
  case 13:
    return twice(twice(twice(x) ^ x)) ^ x;
  case 14:
    return twice(twice(twice(x) ^ x) ^ x);
  default:
    return x;
  }
}

static void multiply(const struct matrix *by, struct matrix *m) {
  struct matrix product = {0};
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++)
      for (int k = 0; k < 4; k++)
        product.cell[row][column] ^=
            times(by->cell[row][k], m->cell[k][column]);
  *m = product;
}

static void substitute_and_shift(struct matrix *m, const int *box, int step) {
  struct matrix old = *m;
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 4; column++)
      m->cell[row][column] = box[old.cell[row][(column + step * row + 4) % 4]];
}

static void add_key(struct matrix *m, const struct context *ctx, int round) {
  for (int i = 0; i < 16; i++)
    m->cell[i % 4][i / 4] ^= ctx->round_key[16 * round + i];
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  struct matrix m;
  for (int i = 0; i < 16; i++)
    m.cell[i % 4][i / 4] = in[i];
  add_key(&m, ctx, 0);
  for (int round = 1; round <= ctx->rounds; round++) {
    substitute_and_shift(&m, sbox, 1);
    if (round < ctx->rounds)
      multiply(&mixing, &m);
    add_key(&m, ctx, round);
  }
  for (int i = 0; i < 16; i++)
    out[i] = m.cell[i % 4][i / 4];
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  struct matrix m;
  for (int i = 0; i < 16; i++)
    m.cell[i % 4][i / 4] = in[i];
  for (int round = ctx->rounds; round > 0; round--) {
    add_key(&m, ctx, round);
    if (round < ctx->rounds)
      multiply(&unmixing, &m);
    substitute_and_shift(&m, inverse_sbox, -1);
  }
  add_key(&m, ctx, 0);
  for (int i = 0; i < 16; i++)
    out[i] = m.cell[i % 4][i / 4];
}
