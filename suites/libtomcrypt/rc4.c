// Drives libtomcrypt's RC4.

#include "bench_driver.h"

#include <tomcrypt.h>

static rc4_state context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return rc4_stream_setup(&context, key, key_size);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  rc4_stream_crypt(&context, in, size, out);
}
