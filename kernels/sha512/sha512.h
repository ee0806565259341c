// SHA-512 and SHA-384 (FIPS 180-4): digests of 64 and 48 bytes.

#ifndef KERNELS_SHA512_H
#define KERNELS_SHA512_H

#include "common/api.h"
#include "common/hash.h"

typedef struct {
  uint64_t state[8];
  hash_input input;
} sha512_ctx, sha384_ctx;

DECLARE_HASH(sha512);
DECLARE_HASH(sha384);

#endif
