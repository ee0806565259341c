// Drives OpenSSL's RC4.

#include "bench_driver.h"

#include <openssl/rc4.h>

static RC4_KEY context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  RC4_set_key(&context, (int)key_size, key);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  RC4(&context, size, in, out);
}
