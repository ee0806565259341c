#include "chacha20/chacha20.h"

enum { BLOCK_SIZE = 64 };

int chacha20_setkey(chacha20_ctx *ctx, const uint8_t *key, size_t key_size,
                    const uint8_t *iv) {
  static const uint8_t constants[] = "expand 32-byte k";
  if (key_size != 32)
    return -1;
  for (int i = 0; i < 4; i++)
    ctx->input[i] = load32_le(constants + 4 * i);
  for (int i = 0; i < 8; i++)
    ctx->input[4 + i] = load32_le(key + 4 * i);
  ctx->input[12] = 0;
  for (int i = 0; i < 3; i++)
    ctx->input[13 + i] = load32_le(iv + 4 * i);
  ctx->spare.left = 0;
  return 0;
}

static inline void quarter_round(uint32_t x[16], int a, int b, int c, int d) {
  x[a] += x[b];
  x[d] = rotl32(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = rotl32(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = rotl32(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = rotl32(x[b] ^ x[c], 7);
}

static void xor_blocks(void *context, const uint8_t *in, uint8_t *out,
                       size_t blocks) {
  uint32_t *input = context, x[16];
  for (; blocks; blocks--, in += BLOCK_SIZE, out += BLOCK_SIZE) {
    memcpy(x, input, sizeof x);
    for (int round = 0; round < 20; round += 2) {
      quarter_round(x, 0, 4, 8, 12);
      quarter_round(x, 1, 5, 9, 13);
      quarter_round(x, 2, 6, 10, 14);
      quarter_round(x, 3, 7, 11, 15);
      quarter_round(x, 0, 5, 10, 15);
      quarter_round(x, 1, 6, 11, 12);
      quarter_round(x, 2, 7, 8, 13);
      quarter_round(x, 3, 4, 9, 14);
    }
    xor_row_sum(in, out, 0, x, input);
    xor_row_sum(in, out, 1, x, input);
    xor_row_sum(in, out, 2, x, input);
    xor_row_sum(in, out, 3, x, input);
    input[12]++;
  }
}

void chacha20_crypt(chacha20_ctx *ctx, const uint8_t *in, uint8_t *out,
                    size_t size) {
  stream_crypt(ctx->input, xor_blocks, BLOCK_SIZE, &ctx->spare, in, out, size);
}
