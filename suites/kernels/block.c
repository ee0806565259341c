// Drives a block cipher of kernels/: the functions PREFIX_* of HEADER.

#include "bench_driver.h"

#include HEADER

#include <string.h>

#define API(name) BENCH_JOIN(PREFIX, name)

static API(_ctx) context;
static _Alignas(8) uint8_t chain[BENCH_BLOCK_SIZE];
static int decrypting;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  decrypting = decrypt;
  memcpy(chain, iv, sizeof chain);
  return API(_setkey)(&context, key, key_size);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  if (decrypting)
    API(_cbc_decrypt)(&context, chain, in, out, size / BENCH_BLOCK_SIZE);
  else
    API(_cbc_encrypt)(&context, chain, in, out, size / BENCH_BLOCK_SIZE);
}
