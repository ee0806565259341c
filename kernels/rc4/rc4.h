// RC4: keys of 1 to 256 bytes, no IV.

#ifndef KERNELS_RC4_H
#define KERNELS_RC4_H

#include "common/api.h"

typedef struct {
  uint8_t s[256];
  uint8_t i, j;
} rc4_ctx;

DECLARE_STREAM_CIPHER(rc4);

#endif
