// SM4 (GB/T 32907-2016): 16-byte blocks and keys.

#ifndef KERNELS_SM4_H
#define KERNELS_SM4_H

#include "common/api.h"

typedef struct {
  uint32_t keys[32];
} sm4_ctx;

DECLARE_BLOCK_CIPHER(sm4);

#endif
