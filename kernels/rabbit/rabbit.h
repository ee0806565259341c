// Rabbit (RFC 4503): 16-byte keys, and an 8-byte IV or a null pointer for none.

#ifndef KERNELS_RABBIT_H
#define KERNELS_RABBIT_H

#include "common/api.h"
#include "common/stream.h"

typedef struct {
  uint32_t x[8], c[8];
  uint32_t carry;
} rabbit_state;

typedef struct {
  rabbit_state state;
  spare_keystream spare;
} rabbit_ctx;

DECLARE_STREAM_CIPHER(rabbit);

#endif
