// Serpent: 16-byte blocks, keys of 1 to 32 bytes.

#ifndef KERNELS_SERPENT_H
#define KERNELS_SERPENT_H

#include "common/api.h"

typedef struct {
  uint32_t k[33][4];
} serpent_ctx;

DECLARE_BLOCK_CIPHER(serpent);

#endif
