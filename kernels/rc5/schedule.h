// The key schedule of RC5, which RC6 shares.

#ifndef KERNELS_RC5_SCHEDULE_H
#define KERNELS_RC5_SCHEDULE_H

#include "common/words.h"

/// Expands a key into the `t` words of `s`. Returns -1 if it is too long.
static inline int rc5_schedule(uint32_t *s, size_t t, const uint8_t *key,
                               size_t key_size) {
  if (key_size > 255)
    return -1;
  uint32_t l[64] = {0};
  size_t c = key_size ? (key_size + 3) / 4 : 1;
  for (size_t i = 0; i < key_size; i++)
    l[i / 4] |= (uint32_t)key[i] << 8 * (i % 4);

  s[0] = 0xb7e15163;
  for (size_t i = 1; i < t; i++)
    s[i] = s[i - 1] + 0x9e3779b9;

  uint32_t a = 0, b = 0;
  for (size_t n = 0; n < 3 * (t > c ? t : c); n++) {
    a = s[n % t] = rotl32(s[n % t] + a + b, 3);
    b = l[n % c] = rotl32(l[n % c] + a + b, a + b);
  }
  return 0;
}

#endif
