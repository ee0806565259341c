// Wrong assumption: whatever resembles IDEA's multiplication is it. These use
// modulus 65535, leave zero unmapped in one or both operands, or take a 17-bit
// key word.
#include "trap.h"

enum { IDEA_KEYS = 48 };

// Eight rounds shaped like IDEA around any multiplication.
#define IDEA_BODY(word, mul)                                                   \
  word a = (u16)x, b = (u16)(x >> 16), c = (u16)(x >> 32), d = (u16)(x >> 48); \
  for (u32 r = 0; r < 8; r++, k += 6) {                                        \
    a = (u16)mul(a, k[0]), b = (u16)(b + k[1]);                                \
    c = (u16)(c + k[2]), d = (u16)mul(d, k[3]);                                \
    word e = (u16)mul((u16)(a ^ c), k[4]);                                     \
    word f = (u16)mul((u16)((b ^ d) + e), k[5]);                               \
    word g = (u16)(e + f), old_b = b;                                          \
    a = a ^ f, b = c ^ f, c = old_b ^ g, d = d ^ g;                            \
  }                                                                            \
  return a | (u64)b << 16 | (u64)c << 32 | (u64)d << 48

#define IDEA(mul)                                                              \
  HOT u64 mul##_cipher(u64 x, const u32 *k) { IDEA_BODY(u16, mul); }

REF u64 ref_idea(u32 (*mul)(u32, u32), u64 x, const volatile u32 *k) {
  IDEA_BODY(volatile u16, mul);
}

// The true operation, on operands below 65536.
REF u32 ref_mulmod(u32 a, u32 b) {
  return opaque(opaque(a ? a : 65536) * opaque(b ? b : 65536)) % opaque(65537) &
         0xffff;
}

REF void trap_idea(const char *file, int line, u64 (*hot)(u64, const u32 *),
                   u32 (*ref)(u32, u32), u32 a, u32 b) {
  u32 k[IDEA_KEYS];
  for (u32 i = 0; i < IDEA_KEYS; i++)
    k[i] = ref_entry(a + 3 * b, 0, i) & 0xffff;
  k[0] = k[3] = b;
  u64 x = a | (u64)ref_entry(a, 1, b) << 16 | (u64)a << 48;
  trap_check(file, line, hot(x, k), ref_idea(ref, x, k));
}

// Compares the IDEA of mul with that of `u32 ref_mul(u32, u32)`, on an input
// whose first round multiplies the 16-bit word a by the key word b.
#define CHECK_IDEA(mul, a, b)                                                  \
  trap_idea(__FILE_NAME__, __LINE__, mul##_cipher, ref_##mul, a, b)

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
