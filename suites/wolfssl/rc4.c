// Drives wolfCrypt's RC4.

#include "bench_driver.h"

#include <wolfssl/wolfcrypt/arc4.h>

static Arc4 context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return wc_Arc4SetKey(&context, key, key_size);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  wc_Arc4Process(&context, out, in, size);
}
