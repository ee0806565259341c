// Wrong assumption: a rotate is as wide as its register, and the bits above a
// narrower one are clear. These are 16 bits wide (RC2) and 28 (the DES key
// schedule).
#include "trap.h"

#define CASE(name, type, hot, reference)                                       \
  INLINE type name(type x) { return hot; }                                     \
  MIXER(type, name, 16)                                                        \
  REF u64 ref_##name(u64 x) { return reference; }

REF u64 rol(u64 x, u32 n, u32 width) {
  x %= shl(1, width);
  return (shl(x, n) | shr(x, width - n)) % shl(1, width);
}

CASE(bits16, u16, (u16)(x << 5 | x >> 11), rol(x, 5, 16))
CASE(bits16_variable, u16, (u16)((u32)x << (x & 15) | x >> (-x & 15)),
     rol(x, x % 16, 16))
CASE(bits16_dirty, u32, (x << 5 | x >> 11) & 0xffff,
     rol(x, 5, 16) | (shl(shr(x, 16), 5) & 0xffff))
CASE(bits28, u32, (x << 2 | (x & 0xfffffff) >> 26) & 0xfffffff, rol(x, 2, 28))
CASE(bits28_dirty, u32, (x << 2 | x >> 26) & 0xfffffff,
     rol(x, 2, 28) | shl(shr(x, 28), 2))

int main(void) {
  CHECK_MIXER(bits16);
  CHECK_MIXER(bits16_variable);
  CHECK_MIXER(bits16_dirty);
  CHECK_MIXER(bits28);
  CHECK_MIXER(bits28_dirty);
  return PASS();
}
