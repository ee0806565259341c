// Drives OpenSSL's SM3, which has no public functions below EVP.

#include "bench_driver.h"

#include <internal/sm3.h>

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  SM3_CTX context;
  ossl_sm3_init(&context);
  ossl_sm3_update(&context, in, size);
  ossl_sm3_final(out, &context);
}
