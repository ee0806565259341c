// Messages of any length for a stream cipher that works a block at a time.

#ifndef KERNELS_COMMON_STREAM_H
#define KERNELS_COMMON_STREAM_H

#include "common/words.h"

/// Keystream left over from a partly used block: its last `left` bytes.
typedef struct {
  uint8_t block[80];
  size_t left;
} spare_keystream;

/// Xors whole blocks of keystream with `in`, and advances the cipher.
typedef void xor_blocks_fn(void *ctx, const uint8_t *in, uint8_t *out,
                           size_t blocks);

/// Xors word `i` of a block with a little-endian word of keystream.
static inline void xor_word(const uint8_t *in, uint8_t *out, int i,
                            uint32_t keystream) {
  store32_le(out + 4 * i, load32_le(in + 4 * i) ^ keystream);
}

/// The same for a row of four words, each the sum of a word of x and one of y.
static inline void xor_row_sum(const uint8_t *in, uint8_t *out, int row,
                               const uint32_t *x, const uint32_t *y) {
  for (int i = 0; i < 4; i++)
    xor_word(in, out, 4 * row + i, x[4 * row + i] + y[4 * row + i]);
}

static inline void stream_crypt(void *ctx, xor_blocks_fn *xor_blocks,
                                size_t block_size, spare_keystream *spare,
                                const uint8_t *in, uint8_t *out, size_t size) {
  while (size) {
    if (spare->left) {
      *out++ = *in++ ^ spare->block[block_size - spare->left--];
      size--;
    } else if (size >= block_size) {
      size_t whole = size - size % block_size;
      xor_blocks(ctx, in, out, whole / block_size);
      in += whole;
      out += whole;
      size -= whole;
    } else {
      memset(spare->block, 0, block_size);
      xor_blocks(ctx, spare->block, spare->block, 1);
      spare->left = block_size;
    }
  }
}

#endif
