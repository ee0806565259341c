// AES (FIPS 197): 16-byte blocks, keys of 16, 24 or 32 bytes.

#ifndef KERNELS_AES_H
#define KERNELS_AES_H

#include "common/api.h"

typedef struct {
  uint32_t encrypt_keys[60];
  uint32_t decrypt_keys[60]; ///< For the equivalent inverse cipher.
  int rounds;
} aes_ctx;

DECLARE_BLOCK_CIPHER(aes);

#endif
