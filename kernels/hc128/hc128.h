// HC-128: 16-byte keys and IVs.

#ifndef KERNELS_HC128_H
#define KERNELS_HC128_H

#include "common/api.h"
#include "common/stream.h"

typedef struct {
  uint32_t p[512], q[512];
  unsigned step; ///< Modulo 1024.
  spare_keystream spare;
} hc128_ctx;

DECLARE_STREAM_CIPHER(hc128);

#endif
