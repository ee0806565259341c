// Buffering and padding for Merkle-Damgard hashes.

#ifndef KERNELS_COMMON_HASH_H
#define KERNELS_COMMON_HASH_H

#include "common/words.h"

/// How many bytes were hashed so far, and those that do not yet fill a block.
typedef struct {
  uint64_t size;
  uint8_t block[128];
} hash_input;

typedef void compress_fn(void *state, const uint8_t *data, size_t blocks);

static inline void hash_update(void *state, compress_fn *compress,
                               size_t block_size, hash_input *input,
                               const uint8_t *data, size_t size) {
  while (size) {
    size_t held = input->size % block_size, taken;
    if (!held && size >= block_size) {
      taken = size - size % block_size;
      compress(state, data, taken / block_size);
    } else {
      taken = size < block_size - held ? size : block_size - held;
      memcpy(input->block + held, data, taken);
      if (held + taken == block_size)
        compress(state, input->block, 1);
    }
    input->size += taken;
    data += taken;
    size -= taken;
  }
}

/// Appends a one bit, zeros, and the length in bits, which has the last eighth
/// of the block. `store64` gives the length its byte order.
static inline void hash_pad(void *state, compress_fn *compress,
                            size_t block_size, hash_input *input,
                            void (*store64)(uint8_t *, uint64_t)) {
  size_t held = input->size % block_size;
  input->block[held++] = 0x80;
  memset(input->block + held, 0, block_size - held);
  if (held > block_size - block_size / 8) {
    compress(state, input->block, 1);
    memset(input->block, 0, block_size);
  }
  store64(input->block + block_size - 8, input->size * 8);
  compress(state, input->block, 1);
}

#endif
