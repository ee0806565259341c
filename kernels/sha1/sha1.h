// SHA-1 (FIPS 180-4): 20-byte digests.

#ifndef KERNELS_SHA1_H
#define KERNELS_SHA1_H

#include "common/api.h"
#include "common/hash.h"

typedef struct {
  uint32_t state[5];
  hash_input input;
} sha1_ctx;

DECLARE_HASH(sha1);

#endif
