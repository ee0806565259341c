// Twofish: 16-byte blocks, keys of 16, 24 or 32 bytes.

#ifndef KERNELS_TWOFISH_H
#define KERNELS_TWOFISH_H

#include "common/api.h"

typedef struct {
  uint32_t s[4][256]; ///< The key-dependent S-boxes times the MDS matrix.
  uint32_t k[40];
} twofish_ctx;

DECLARE_BLOCK_CIPHER(twofish);

#endif
