// Salsa20/20: keys of 16 or 32 bytes, 8-byte nonces.

#ifndef KERNELS_SALSA20_H
#define KERNELS_SALSA20_H

#include "common/api.h"
#include "common/stream.h"

typedef struct {
  uint32_t input[16];
  spare_keystream spare;
} salsa20_ctx;

DECLARE_STREAM_CIPHER(salsa20);

#endif
