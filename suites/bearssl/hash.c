// Drives BearSSL's hash HASH.

#include "bench_driver.h"

#include <bearssl.h>

#define API(name) BENCH_JOIN(BENCH_JOIN(br_, HASH), name)

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  API(_context) context;
  API(_init)(&context);
  API(_update)(&context, in, size);
  API(_out)(&context, out);
}
