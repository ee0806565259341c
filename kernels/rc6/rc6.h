// RC6-32/20: 16-byte blocks, keys of up to 255 bytes.

#ifndef KERNELS_RC6_H
#define KERNELS_RC6_H

#include "common/api.h"

typedef struct {
  uint32_t s[44];
} rc6_ctx;

DECLARE_BLOCK_CIPHER(rc6);

#endif
