// SM3 (GB/T 32905-2016): 32-byte digests.

#ifndef KERNELS_SM3_H
#define KERNELS_SM3_H

#include "common/api.h"
#include "common/hash.h"

typedef struct {
  uint32_t state[8];
  hash_input input;
} sm3_ctx;

DECLARE_HASH(sm3);

#endif
