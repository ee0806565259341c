// Wrong assumption: whatever resembles IDEA's multiplication is it. These use
// modulus 65535, leave zero unmapped in one or both operands, or take a 17-bit
// key word.
#include "trap.h"

INLINE u16 low_minus_high(u32 p) {
  return (u16)((p & 0xffff) - (p >> 16) + ((p & 0xffff) < p >> 16));
}

INLINE u16 exact(u16 a, u16 b) {
  return a && b ? low_minus_high((u32)a * b) : (u16)(1 - a - b);
}
INLINE u16 modulus(u16 a, u16 b) {
  return (u64)(a ? a : 65536) * (b ? b : 65536) % 65535;
}
INLINE u16 unmapped(u16 a, u16 b) { return low_minus_high((u32)a * b); }
INLINE u16 half_mapped(u16 a, u16 b) {
  return a ? low_minus_high((u32)a * b) : (u16)(1 - b);
}
INLINE u16 wide_key(u16 a, u32 b) {
  return (u64)(a ? a : 65536) * (b ? b : 65536) % 65537;
}
IDEA(exact)
IDEA(modulus)
IDEA(unmapped)
IDEA(half_mapped)
IDEA(wide_key)

REF u64 product(u32 a, u32 b) {
  return opaque(a ? a : 65536) * opaque(b ? b : 65536);
}

REF u32 ref_exact(u32 a, u32 b) { return ref_mulmod(a, b); }
REF u32 ref_modulus(u32 a, u32 b) { return product(a, b) % 65535; }
REF u32 ref_unmapped(u32 a, u32 b) { return a && b ? ref_mulmod(a, b) : 0; }
REF u32 ref_half_mapped(u32 a, u32 b) { return a && !b ? 0 : ref_mulmod(a, b); }
REF u32 ref_wide_key(u32 a, u32 b) { return product(a, b) % 65537; }

int main(void) {
  static const u32 edge[] = {0, 1, 2, 255, 256, 0x7fff, 0x8000, 0xfffe, 0xffff};
  for (u32 n = 0; n < 81; n++) {
    u32 a = edge[n / 9], b = edge[n % 9];
    CHECK_IDEA(exact, a, b);
    CHECK_IDEA(modulus, a, b);
    CHECK_IDEA(unmapped, a, b);
    CHECK_IDEA(half_mapped, a, b);
    CHECK_IDEA(wide_key, a, b + 0x10000);
  }
  return PASS();
}
