// Drives Mbed TLS's ChaCha20.

#include "bench_driver.h"

#include <mbedtls/chacha20.h>

static mbedtls_chacha20_context context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  mbedtls_chacha20_init(&context);
  return mbedtls_chacha20_setkey(&context, key) ||
         mbedtls_chacha20_starts(&context, iv, 0);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  mbedtls_chacha20_update(&context, size, in, out);
}
