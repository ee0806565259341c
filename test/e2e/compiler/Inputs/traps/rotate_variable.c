// Wrong assumption: a data-dependent count, as in RC5, is between 1 and 31 or
// only matters modulo 32. The counts here include 0, 32 and more.
#include "trap.h"

#define CASE(name, count, hot, reference)                                      \
  INLINE u32 name(u32 x) {                                                     \
    u32 n = count;                                                             \
    return hot;                                                                \
  }                                                                            \
  MIXER(u32, name, 32)                                                         \
  REF u64 ref_##name(u64 x) {                                                  \
    u32 n = count;                                                             \
    return reference;                                                          \
  }

REF u64 rol32(u64 x, u32 n) { return shl(x, n % 32) | shr(x, 32 - n % 32); }

CASE(masked, x >> 9, x << (n & 31) | x >> (-n & 31), rol32(x, n))
CASE(widened, x % 33, (u32)((u64)x << n | (u64)x >> (32 - n)), rol32(x, n))
CASE(zero_gives_zero, x & 31, n ? x << n | x >> (32 - n) : 0,
     n ? rol32(x, n) : 0)
CASE(past_the_width, x & 63, (u32)((u64)x << n | (u64)x << n >> 32),
     n > 32 ? shl(x, n - 32) : rol32(x, n))
CASE(xor_of_halves, x & 31, x << n ^ x >> (-n & 31), n ? rol32(x, n) : 0)

int main(void) {
  CHECK_MIXER(masked);
  CHECK_MIXER(widened);
  CHECK_MIXER(zero_gives_zero);
  CHECK_MIXER(past_the_width);
  CHECK_MIXER(xor_of_halves);
  return PASS();
}
