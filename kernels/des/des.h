// DES and three-key EDE Triple DES (FIPS 46-3): 8-byte blocks, keys of 8 and 24
// bytes. Parity bits are ignored.

#ifndef KERNELS_DES_H
#define KERNELS_DES_H

#include "common/api.h"

/// A round key is two words with six bits at the bottom of each byte: those for
/// S1, S3, S5 and S7, from the top byte down, then those for S2, S4, S6 and S8.
typedef struct {
  uint32_t encrypt_keys[32];
  uint32_t decrypt_keys[32];
} des_ctx;

typedef struct {
  uint32_t encrypt_keys[3 * 32];
  uint32_t decrypt_keys[3 * 32];
} des3_ctx;

DECLARE_BLOCK_CIPHER(des);
DECLARE_BLOCK_CIPHER(des3);

#endif
