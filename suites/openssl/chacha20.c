// Drives OpenSSL's ChaCha20, which leaves the block counter to its caller.

#include "bench_driver.h"

#include <crypto/chacha.h>

#include <string.h>

static unsigned key_words[8], counter_and_nonce[4];

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  memcpy(key_words, key, sizeof key_words);
  counter_and_nonce[0] = 0;
  memcpy(counter_and_nonce + 1, iv, BENCH_IV_SIZE);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  ChaCha20_ctr32(out, in, size, key_words, counter_and_nonce);
  counter_and_nonce[0] += size / CHACHA_BLK_SIZE;
}
