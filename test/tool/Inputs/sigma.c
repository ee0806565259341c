// One of SHA-256's maps, for Zknh, beside a rotate that only XCrypt can fuse.

#include <stddef.h>
#include <stdint.h>

static uint32_t rotate(uint32_t x, int n) { return x >> n | x << (32 - n); }

uint32_t mix(const uint32_t *words, size_t count) {
  uint32_t x = 0;
  for (size_t i = 0; i < count; i++) {
    x += words[i];
    x = rotate(x, 2) ^ rotate(x, 13) ^ rotate(x, 22);
    x += rotate(x + 1, 5) ^ words[i];
  }
  return x;
}
