// Products from tables of logarithms and powers, with a test for zero. The rows
// of the state and of each round key are arrays of their own.
#include "cipher.h"

typedef uint8_t block_t[4][4];

struct context {
  block_t rk[15];
  int rounds;
};

static const uint8_t S[256] = {AES_SBOX}, Si[256] = {AES_INVERSE_SBOX};
static const uint8_t log_table[256] = {AES_LOG},
                     antilog_table[256] = {AES_ANTILOG};

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  uint8_t keys[KEY_BYTES];
  ctx->rounds = aes_schedule(keys, key, bits);
  for (int i = 0; i < 16 * (ctx->rounds + 1); i++)
    ctx->rk[i / 16][i % 4][i / 4 % 4] = keys[i];
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  set_encrypt_key(ctx, key, bits);
}

static uint8_t mul(uint8_t a, uint8_t b) {
  if (a && b)
    return antilog_table[(log_table[a] + log_table[b]) % 255];
  return 0;
}

static void add_key(block_t a, const block_t key) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      a[i][j] ^= key[i][j];
}

static void substitute_and_shift(block_t a, const uint8_t box[256], int step) {
  for (int i = 0; i < 4; i++) {
    uint8_t row[4];
    for (int j = 0; j < 4; j++)
      row[j] = a[i][(j + step * i) % 4];
    for (int j = 0; j < 4; j++)
      a[i][j] = box[row[j]];
  }
}

static void copy(block_t to, block_t from) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      to[i][j] = from[i][j];
}

static void mix(block_t a) {
  block_t b;
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++)
      b[i][j] = mul(2, a[i][j]) ^ mul(3, a[(i + 1) % 4][j]) ^
                a[(i + 2) % 4][j] ^ a[(i + 3) % 4][j];
  copy(a, b);
}

static void unmix(block_t a) {
  block_t b;
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++)
      b[i][j] = mul(0xe, a[i][j]) ^ mul(0xb, a[(i + 1) % 4][j]) ^
                mul(0xd, a[(i + 2) % 4][j]) ^ mul(0x9, a[(i + 3) % 4][j]);
  copy(a, b);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  block_t a;
  for (int i = 0; i < 16; i++)
    a[i & 3][i >> 2] = in[i];
  add_key(a, ctx->rk[0]);
  for (int r = 1; r < ctx->rounds; r++) {
    substitute_and_shift(a, S, 1);
    mix(a);
    add_key(a, ctx->rk[r]);
  }
  substitute_and_shift(a, S, 1);
  add_key(a, ctx->rk[ctx->rounds]);
  for (int i = 0; i < 16; i++)
    out[i] = a[i & 3][i >> 2];
}

// The loop is cut before the key here, not before the S-box.
void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  block_t a;
  for (int i = 0; i < 16; i++)
    a[i & 3][i >> 2] = in[i];
  add_key(a, ctx->rk[ctx->rounds]);
  substitute_and_shift(a, Si, 3);
  for (int r = ctx->rounds - 1; r > 0; r--) {
    add_key(a, ctx->rk[r]);
    unmix(a);
    substitute_and_shift(a, Si, 3);
  }
  add_key(a, ctx->rk[0]);
  for (int i = 0; i < 16; i++)
    out[i] = a[i & 3][i >> 2];
}
