// Drives a stream cipher of kernels/: the functions PREFIX_* of HEADER.

#include "bench_driver.h"

#include HEADER

#define API(name) BENCH_JOIN(PREFIX, name)

static API(_ctx) context;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return API(_setkey)(&context, key, key_size, iv);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  API(_crypt)(&context, in, out, size);
}
