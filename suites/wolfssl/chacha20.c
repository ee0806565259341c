// Drives wolfCrypt's ChaCha20.

#include "bench_driver.h"

#include <wolfssl/wolfcrypt/chacha.h>

static ChaCha context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return wc_Chacha_SetKey(&context, key, key_size) ||
         wc_Chacha_SetIV(&context, iv, 0);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  wc_Chacha_Process(&context, out, in, size);
}
