// MARS, with the revised key schedule: 16-byte blocks, keys of 16 to 56 bytes
// in steps of 4.

#ifndef KERNELS_MARS_H
#define KERNELS_MARS_H

#include "common/api.h"

typedef struct {
  uint32_t k[40];
} mars_ctx;

DECLARE_BLOCK_CIPHER(mars);

#endif
