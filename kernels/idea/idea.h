// IDEA: 8-byte blocks, 16-byte keys.

#ifndef KERNELS_IDEA_H
#define KERNELS_IDEA_H

#include "common/api.h"

typedef struct {
  uint16_t encrypt_keys[52];
  uint16_t decrypt_keys[52];
} idea_ctx;

DECLARE_BLOCK_CIPHER(idea);

#endif
