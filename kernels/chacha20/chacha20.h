// ChaCha20 (RFC 8439): 32-byte keys, 12-byte nonces. The block counter starts
// at 0.

#ifndef KERNELS_CHACHA20_H
#define KERNELS_CHACHA20_H

#include "common/api.h"
#include "common/stream.h"

typedef struct {
  uint32_t input[16];
  spare_keystream spare;
} chacha20_ctx;

DECLARE_STREAM_CIPHER(chacha20);

#endif
