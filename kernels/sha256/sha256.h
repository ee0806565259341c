// SHA-256 (FIPS 180-4): 32-byte digests.

#ifndef KERNELS_SHA256_H
#define KERNELS_SHA256_H

#include "common/api.h"
#include "common/hash.h"

typedef struct {
  uint32_t state[8];
  hash_input input;
} sha256_ctx;

DECLARE_HASH(sha256);

#endif
