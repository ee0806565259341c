// Drives GHASH, one of BearSSL's versions of it, under a fixed key.

#include "bench_driver.h"

#include <bearssl.h>

#include <string.h>

// H of test case 2 of the GCM specification.
static const uint8_t hash_key[16] = {0x66, 0xe9, 0x4b, 0xd4, 0xef, 0x8a,
                                     0x2c, 0x3b, 0x88, 0x4c, 0xfa, 0x59,
                                     0xca, 0x34, 0x2b, 0x2e};

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  memset(out, 0, sizeof hash_key);
  GHASH(out, hash_key, in, size);
}
