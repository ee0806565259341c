// The state is a struct of two 64-bit halves, which each step takes and returns
// by value. MixColumns works on two columns at a time.
#include <string.h>

#include "byte_keys.h"

typedef struct {
  uint64_t low, high;
} block;

static const uint8_t sbox[256] = {AES_SBOX},
                     inverse_sbox[256] = {AES_INVERSE_SBOX};

static block load(const uint8_t *p) {
  block b;
  memcpy(&b, p, sizeof b);
  return b;
}

static block add(block a, block b) {
  return (block){a.low ^ b.low, a.high ^ b.high};
}

static uint64_t substitute_half(uint64_t x, const uint8_t *box) {
  uint64_t y = 0;
  for (int shift = 0; shift < 64; shift += 8)
    y |= (uint64_t)box[x >> shift & 0xff] << shift;
  return y;
}

static block substitute(block b, const uint8_t *box) {
  return (block){substitute_half(b.low, box), substitute_half(b.high, box)};
}

// The row `left` moves one column to the left, and `right` one to the right.
static block shift_rows(block b, int left, int right) {
  const uint64_t row = 0x000000ff000000ff;
  uint64_t middle = b.low >> 32 | b.high << 32,
           outer = b.high >> 32 | b.low << 32;
  return (block){(b.low & row) | (middle & row << 8 * left) |
                     (b.high & row << 16) | (outer & row << 8 * right),
                 (b.high & row) | (outer & row << 8 * left) |
                     (b.low & row << 16) | (middle & row << 8 * right)};
}

static uint64_t twice(uint64_t x) {
  uint64_t top = x & 0x8080808080808080;
  return (x ^ top) << 1 ^ (top >> 7) * 0x1b;
}

static uint64_t up_one(uint64_t x) {
  return (x >> 8 & 0x00ffffff00ffffff) | (x << 24 & 0xff000000ff000000);
}

static uint64_t up_two(uint64_t x) {
  return (x >> 16 & 0x0000ffff0000ffff) | (x << 16 & 0xffff0000ffff0000);
}

static uint64_t mix(uint64_t x) {
  uint64_t pairs = x ^ up_one(x);
  return twice(pairs) ^ up_one(x) ^ up_two(pairs);
}

static uint64_t unmix(uint64_t x) {
  return mix(x ^ twice(twice(x ^ up_two(x))));
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint8_t *key = ctx->round_key, *last = key + 16 * ctx->rounds;
  block b = add(load(in), load(key));
  while ((key += 16) != last) {
    b = shift_rows(substitute(b, sbox), 1, 3);
    b = add((block){mix(b.low), mix(b.high)}, load(key));
  }
  b = add(shift_rows(substitute(b, sbox), 1, 3), load(key));
  memcpy(out, &b, sizeof b);
}

void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  const uint8_t *key = ctx->round_key + 16 * ctx->rounds;
  block b = add(load(in), load(key));
  while ((key -= 16) != ctx->round_key) {
    b = add(substitute(shift_rows(b, 3, 1), inverse_sbox), load(key));
    b = (block){unmix(b.low), unmix(b.high)};
  }
  b = add(substitute(shift_rows(b, 3, 1), inverse_sbox), load(key));
  memcpy(out, &b, sizeof b);
}
