// Wrong assumption: any left shift joined to a right shift is a rotate. Here
// the counts do not add up, the shift is arithmetic, or the halves have two
// sources.
#include "trap.h"

#define CASE(name, type, hot, reference)                                       \
  INLINE type name(type x) { return hot; }                                     \
  MIXER(type, name, 16)                                                        \
  REF u64 ref_##name(u64 x) { return reference; }

REF u64 sign_fill(u64 x, u32 n) {
  return shr(x, 31) ? shl(~(u64)0, 32 - n) : 0;
}

CASE(exact, u32, x << 7 | x >> 25, shl(x, 7) | shr(x, 25))
CASE(gap, u32, x << 7 | x >> 26, shl(x, 7) | shr(x, 26))
CASE(overlap, u32, x << 7 ^ x >> 24, shl(x, 7) ^ shr(x, 24))
CASE(carry, u32, (x << 7) + (x >> 24), shl(x, 7) + shr(x, 24))
CASE(arithmetic, u32, x << 7 | (u32)((int32_t)x >> 25),
     shl(x, 7) | shr(x, 25) | sign_fill(x, 25))
CASE(two_sources, u32, x << 7 | (x + 1) >> 25,
     shl(x, 7) | shr((u32)(x + 1), 25))
CASE(exact64, u64, x << 7 | x >> 57, shl(x, 7) | shr(x, 57))
CASE(wrong_width, u64, x << 7 | x >> 25, shl(x, 7) | shr(x, 25))

int main(void) {
  CHECK_MIXER(exact);
  CHECK_MIXER(gap);
  CHECK_MIXER(overlap);
  CHECK_MIXER(carry);
  CHECK_MIXER(arithmetic);
  CHECK_MIXER(two_sources);
  CHECK_MIXER(exact64);
  CHECK_MIXER(wrong_width);
  return PASS();
}
