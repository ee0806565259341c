// MD5 (RFC 1321): 16-byte digests.

#ifndef KERNELS_MD5_H
#define KERNELS_MD5_H

#include "common/api.h"
#include "common/hash.h"

typedef struct {
  uint32_t state[4];
  hash_input input;
} md5_ctx;

DECLARE_HASH(md5);

#endif
