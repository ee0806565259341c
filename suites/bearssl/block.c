// Drives the CBC functions of BearSSL's implementation CIPHER.

#include "bench_driver.h"

#include <bearssl.h>

#include <string.h>

#define API(name) BENCH_JOIN(BENCH_JOIN(br_, CIPHER), name)

static API(_cbcenc_keys) encryption;
static API(_cbcdec_keys) decryption;
static _Alignas(8) uint8_t chain[BENCH_BLOCK_SIZE];
static int decrypting;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  decrypting = decrypt;
  memcpy(chain, iv, sizeof chain);
  API(_cbcenc_init)(&encryption, key, key_size);
  API(_cbcdec_init)(&decryption, key, key_size);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  if (decrypting)
    API(_cbcdec_run)(&decryption, chain, out, size);
  else
    API(_cbcenc_run)(&encryption, chain, out, size);
}
