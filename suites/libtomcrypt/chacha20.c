// Drives libtomcrypt's ChaCha20.

#include "bench_driver.h"

#include <tomcrypt.h>

static chacha_state context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return chacha_setup(&context, key, key_size, 20) ||
         chacha_ivctr32(&context, iv, BENCH_IV_SIZE, 0);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  chacha_crypt(&context, in, size, out);
}
