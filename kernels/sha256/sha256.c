#include "sha256/sha256.h"
#include "sha256_tables.h"

typedef uint32_t word;

#define ROUNDS 64
#define ROUND_CONSTANTS sha256_k

static inline word load_word(const uint8_t *p) { return load32_be(p); }

static inline word big_sigma0(word x) {
  return rotr32(x, 2) ^ rotr32(x, 13) ^ rotr32(x, 22);
}

static inline word big_sigma1(word x) {
  return rotr32(x, 6) ^ rotr32(x, 11) ^ rotr32(x, 25);
}

static inline word small_sigma0(word x) {
  return rotr32(x, 7) ^ rotr32(x, 18) ^ x >> 3;
}

static inline word small_sigma1(word x) {
  return rotr32(x, 17) ^ rotr32(x, 19) ^ x >> 10;
}

#include "common/sha2.h"

void sha256_init(sha256_ctx *ctx) {
  memcpy(ctx->state, sha256_initial, sizeof ctx->state);
  ctx->input.size = 0;
}

void sha256_update(sha256_ctx *ctx, const uint8_t *data, size_t size) {
  hash_update(ctx->state, compress, BLOCK_SIZE, &ctx->input, data, size);
}

void sha256_final(sha256_ctx *ctx, uint8_t *digest) {
  hash_pad(ctx->state, compress, BLOCK_SIZE, &ctx->input, store64_be);
  for (int i = 0; i < 8; i++)
    store32_be(digest + 4 * i, ctx->state[i]);
}
