// Each byte of the state in an `unsigned`, with nothing to say that it stays
// below 256 but the values themselves.
#include "byte_keys.h"

static const unsigned char S[256] = {AES_SBOX}, iS[256] = {AES_INVERSE_SBOX};

static void add_round_key(unsigned *state, const unsigned char *key) {
  for (int i = 0; i < 16; i++)
    state[i] ^= key[i];
}

static void sub_bytes(unsigned *state, const unsigned char *box) {
  for (int i = 0; i < 16; i++)
    state[i] = box[state[i]];
}

static void shift_rows(unsigned *state, int times) {
  for (int r = 1; r < 4; r++) {
    unsigned row[4] = {state[r], state[r + 4], state[r + 8], state[r + 12]};
    for (int c = 0; c < 4; c++)
      state[r + 4 * c] = row[(c + times * r) & 3];
  }
}

static unsigned reduce(unsigned x) { return x ^ (-(x >> 8) & 0x11b); }

static void mix_columns(unsigned *state) {
  for (int i = 0; i < 16; i += 4) {
    unsigned a = state[i], b = state[i + 1], c = state[i + 2], d = state[i + 3];
    state[i] = reduce(a << 1 ^ b ^ b << 1 ^ c ^ d);
    state[i + 1] = reduce(a ^ b << 1 ^ c ^ c << 1 ^ d);
    state[i + 2] = reduce(a ^ b ^ c << 1 ^ d ^ d << 1);
    state[i + 3] = reduce(a ^ a << 1 ^ b ^ c ^ d << 1);
  }
}

// Multiplies as polynomials, and reduces the three bits that overflow at once.
static unsigned unmix_one(unsigned a, unsigned b, unsigned c, unsigned d) {
  unsigned x = (a ^ b ^ c ^ d) << 3 ^ (a ^ c) << 2 ^ (a ^ b) << 1 ^ b ^ c ^ d;
  unsigned high = x >> 8;
  return (x ^ high ^ high << 1 ^ high << 3 ^ high << 4) & 0xff;
}

static void unmix_columns(unsigned *state) {
  for (int i = 0; i < 16; i += 4) {
    unsigned a = state[i], b = state[i + 1], c = state[i + 2], d = state[i + 3];
    state[i] = unmix_one(a, b, c, d);
    state[i + 1] = unmix_one(b, c, d, a);
    state[i + 2] = unmix_one(c, d, a, b);
    state[i + 3] = unmix_one(d, a, b, c);
  }
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  unsigned state[16], rounds = ctx->rounds;
  for (int i = 0; i < 16; i++)
    state[i] = in[i];
  add_round_key(state, ctx->round_key);
  for (unsigned u = 1; u < rounds; u++) {
    sub_bytes(state, S);
    shift_rows(state, 1);
    mix_columns(state);
    add_round_key(state, ctx->round_key + (u << 4));
  }
  sub_bytes(state, S);
  shift_rows(state, 1);
  add_round_key(state, ctx->round_key + (rounds << 4));
  for (int i = 0; i < 16; i++)
    out[i] = state[i];
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  unsigned state[16], rounds = ctx->rounds;
  for (int i = 0; i < 16; i++)
    state[i] = in[i];
  add_round_key(state, ctx->round_key + (rounds << 4));
  for (unsigned u = rounds - 1; u > 0; u--) {
    shift_rows(state, 3);
    sub_bytes(state, iS);
    add_round_key(state, ctx->round_key + (u << 4));
    unmix_columns(state);
  }
  shift_rows(state, 3);
  sub_bytes(state, iS);
  add_round_key(state, ctx->round_key);
  for (int i = 0; i < 16; i++)
    out[i] = state[i];
}
