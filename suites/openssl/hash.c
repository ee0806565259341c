// Drives OpenSSL's hash HASH, whose state is a CONTEXT.

#include "bench_driver.h"

#include <openssl/md5.h>
#include <openssl/sha.h>

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  CONTEXT context;
  BENCH_JOIN(HASH, _Init)(&context);
  BENCH_JOIN(HASH, _Update)(&context, in, size);
  BENCH_JOIN(HASH, _Final)(out, &context);
}
