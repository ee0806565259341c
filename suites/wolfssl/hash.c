// Drives wolfCrypt's hash HASH.

#include "bench_driver.h"

#include <wolfssl/wolfcrypt/md5.h>
#include <wolfssl/wolfcrypt/sha.h>
#include <wolfssl/wolfcrypt/sha256.h>
#include <wolfssl/wolfcrypt/sha512.h>

#define CONTEXT BENCH_JOIN(wc_, HASH)

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  CONTEXT context;
  BENCH_JOIN(wc_Init, HASH)(&context);
  BENCH_JOIN(CONTEXT, Update)(&context, in, size);
  BENCH_JOIN(CONTEXT, Final)(&context, out);
}
