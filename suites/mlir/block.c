// Drives a cipher of kernels/mlir, through MLIR's C interface.

#include "bench_driver.h"
#include "mlir/cipher.h"

#include <string.h>

static _Alignas(8) uint8_t context[CIPHER_CONTEXT_SIZE],
    chain[BENCH_BLOCK_SIZE];
static int decrypting;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  decrypting = decrypt;
  memcpy(chain, iv, sizeof chain);
  _mlir_ciface_cipher_setkey(BYTES(context, sizeof context),
                             BYTES(key, key_size));
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  (decrypting ? _mlir_ciface_cipher_cbc_decrypt
              : _mlir_ciface_cipher_cbc_encrypt)(
      BYTES(context, sizeof context), BYTES(chain, sizeof chain),
      BYTES(in, size), BYTES(out, size));
}
