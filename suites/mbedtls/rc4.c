// Drives Mbed TLS's RC4.

#include "bench_driver.h"

#include <mbedtls/arc4.h>

static mbedtls_arc4_context context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  mbedtls_arc4_init(&context);
  mbedtls_arc4_setup(&context, key, key_size);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  mbedtls_arc4_crypt(&context, size, in, out);
}
