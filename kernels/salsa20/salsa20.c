#include "salsa20/salsa20.h"

enum { BLOCK_SIZE = 64 };

int salsa20_setkey(salsa20_ctx *ctx, const uint8_t *key, size_t key_size,
                   const uint8_t *iv) {
  if (key_size != 16 && key_size != 32)
    return -1;
  const char *constants =
      key_size == 32 ? "expand 32-byte k" : "expand 16-byte k";
  for (int i = 0; i < 4; i++) {
    ctx->input[5 * i] = load32_le((const uint8_t *)constants + 4 * i);
    ctx->input[1 + i] = load32_le(key + 4 * i);
    ctx->input[11 + i] = load32_le(key + key_size - 16 + 4 * i);
  }
  ctx->input[6] = load32_le(iv);
  ctx->input[7] = load32_le(iv + 4);
  ctx->input[8] = ctx->input[9] = 0;
  ctx->spare.left = 0;
  return 0;
}

static inline void quarter_round(uint32_t x[16], int a, int b, int c, int d) {
  x[b] ^= rotl32(x[a] + x[d], 7);
  x[c] ^= rotl32(x[b] + x[a], 9);
  x[d] ^= rotl32(x[c] + x[b], 13);
  x[a] ^= rotl32(x[d] + x[c], 18);
}

static void xor_blocks(void *context, const uint8_t *in, uint8_t *out,
                       size_t blocks) {
  uint32_t *input = context, x[16];
  for (; blocks; blocks--, in += BLOCK_SIZE, out += BLOCK_SIZE) {
    memcpy(x, input, sizeof x);
    for (int round = 0; round < 20; round += 2) {
      quarter_round(x, 0, 4, 8, 12);
      quarter_round(x, 5, 9, 13, 1);
      quarter_round(x, 10, 14, 2, 6);
      quarter_round(x, 15, 3, 7, 11);
      quarter_round(x, 0, 1, 2, 3);
      quarter_round(x, 5, 6, 7, 4);
      quarter_round(x, 10, 11, 8, 9);
      quarter_round(x, 15, 12, 13, 14);
    }
    xor_row_sum(in, out, 0, x, input);
    xor_row_sum(in, out, 1, x, input);
    xor_row_sum(in, out, 2, x, input);
    xor_row_sum(in, out, 3, x, input);
    if (++input[8] == 0)
      input[9]++;
  }
}

void salsa20_crypt(salsa20_ctx *ctx, const uint8_t *in, uint8_t *out,
                   size_t size) {
  stream_crypt(ctx->input, xor_blocks, BLOCK_SIZE, &ctx->spare, in, out, size);
}
