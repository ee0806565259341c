// What each cipher of this folder exports through MLIR's C interface. cbc.mlir
// describes the arguments.

#ifndef KERNELS_MLIR_CIPHER_H
#define KERNELS_MLIR_CIPHER_H

#include <stddef.h>
#include <stdint.h>

#define CIPHER_CONTEXT_SIZE 512

/// A one-dimensional memref of i8.
typedef struct {
  const uint8_t *allocated, *aligned;
  size_t offset, size, stride;
} bytes;

#define BYTES(data, size) (&(bytes){data, data, 0, size, 1})

void _mlir_ciface_cipher_setkey(bytes *context, bytes *key);
void _mlir_ciface_cipher_cbc_encrypt(bytes *context, bytes *iv, bytes *in,
                                     bytes *out);
void _mlir_ciface_cipher_cbc_decrypt(bytes *context, bytes *iv, bytes *in,
                                     bytes *out);

#endif
