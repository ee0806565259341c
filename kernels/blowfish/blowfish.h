// Blowfish: 8-byte blocks, keys of 4 to 56 bytes.

#ifndef KERNELS_BLOWFISH_H
#define KERNELS_BLOWFISH_H

#include "common/api.h"

typedef struct {
  uint32_t s[4][256];
  uint32_t p[18];
} blowfish_ctx;

DECLARE_BLOCK_CIPHER(blowfish);

#endif
