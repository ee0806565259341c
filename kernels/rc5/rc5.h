// RC5-32/12: 8-byte blocks, 12 rounds, keys of up to 255 bytes.

#ifndef KERNELS_RC5_H
#define KERNELS_RC5_H

#include "common/api.h"

typedef struct {
  uint32_t s[26];
} rc5_ctx;

DECLARE_BLOCK_CIPHER(rc5);

#endif
