// Drives BearSSL's ChaCha20, which leaves all state to its caller.

#include "bench_driver.h"

#include <bearssl.h>

#include <string.h>

static uint8_t secret[32], nonce[BENCH_IV_SIZE];
static uint32_t counter;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  memcpy(secret, key, sizeof secret);
  memcpy(nonce, iv, sizeof nonce);
  counter = 0;
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  counter = br_chacha20_ct_run(secret, nonce, counter, out, size);
}
