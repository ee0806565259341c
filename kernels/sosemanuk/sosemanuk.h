// SOSEMANUK: keys of 1 to 32 bytes, 16-byte IVs.

#ifndef KERNELS_SOSEMANUK_H
#define KERNELS_SOSEMANUK_H

#include "common/api.h"
#include "common/stream.h"

typedef struct {
  uint32_t s[10];
  uint32_t r1, r2;
  spare_keystream spare;
} sosemanuk_ctx;

DECLARE_STREAM_CIPHER(sosemanuk);

#endif
