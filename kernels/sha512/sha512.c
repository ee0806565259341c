#include "sha512/sha512.h"
#include "sha512_tables.h"

typedef uint64_t word;

#define ROUNDS 80
#define ROUND_CONSTANTS sha512_k

static inline word load_word(const uint8_t *p) { return load64_be(p); }

static inline word big_sigma0(word x) {
  return rotr64(x, 28) ^ rotr64(x, 34) ^ rotr64(x, 39);
}

static inline word big_sigma1(word x) {
  return rotr64(x, 14) ^ rotr64(x, 18) ^ rotr64(x, 41);
}

static inline word small_sigma0(word x) {
  return rotr64(x, 1) ^ rotr64(x, 8) ^ x >> 7;
}

static inline word small_sigma1(word x) {
  return rotr64(x, 19) ^ rotr64(x, 61) ^ x >> 6;
}

#include "common/sha2.h"

void sha512_init(sha512_ctx *ctx) {
  memcpy(ctx->state, sha512_initial, sizeof ctx->state);
  ctx->input.size = 0;
}

void sha512_update(sha512_ctx *ctx, const uint8_t *data, size_t size) {
  hash_update(ctx->state, compress, BLOCK_SIZE, &ctx->input, data, size);
}

void sha512_final(sha512_ctx *ctx, uint8_t *digest) {
  hash_pad(ctx->state, compress, BLOCK_SIZE, &ctx->input, store64_be);
  for (int i = 0; i < 8; i++)
    store64_be(digest + 8 * i, ctx->state[i]);
}

void sha384_init(sha384_ctx *ctx) {
  memcpy(ctx->state, sha384_initial, sizeof ctx->state);
  ctx->input.size = 0;
}

void sha384_update(sha384_ctx *ctx, const uint8_t *data, size_t size) {
  sha512_update(ctx, data, size);
}

void sha384_final(sha384_ctx *ctx, uint8_t *digest) {
  uint8_t whole[64];
  sha512_final(ctx, whole);
  memcpy(digest, whole, 48);
}
