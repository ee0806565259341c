// Wrong assumption: a runtime routine has its lookups in its own body. As with
// libgcc's __udivmodti4 and __clz_tab, they are in a helper.
// FLAGS: -mcrypto-ext-constant-time
// ALSO: -DRUNTIME -c -o runtime.o
// LINK: -static runtime.o
#include "trap.h"
#include <xcrypt.h>
typedef unsigned __int128 u128;
#ifdef RUNTIME
#define LENGTH(s, j, i)                                                        \
  (i > 127  ? 8                                                                \
   : i > 63 ? 7                                                                \
   : i > 31 ? 6                                                                \
   : i > 15 ? 5                                                                \
   : i > 7  ? 4                                                                \
   : i > 3  ? 3                                                                \
   : i > 1  ? 2                                                                \
            : i)
static const u8 lengths[256] = {ENTRIES(LENGTH, 0, 0)};
HOT u128 divide(u128 a, u128 b, u128 *rest) {
  u32 bits = 120 + lengths[(u8)(a >> 120)];
  u128 q = 0, r = 0;
  while (bits--) {
    r = r << 1 | (a >> bits & 1), q <<= 1;
    if (r >= b)
      r -= b, q |= 1;
  }
  *rest = r;
  return q;
}
u128 __udivti3(u128 a, u128 b) {
  u128 r;
  return divide(a, b, &r);
}
u128 __umodti3(u128 a, u128 b) {
  u128 r;
  divide(a, b, &r);
  return r;
}
#else
u32 lookup(u128 a, u128 b) __attribute__((noinline));
u32 lookup(u128 a, u128 b) {
  if (cx_ptlchk(0x1234567)) {
    for (u32 i = 0; i < 256; i++)
      cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);
    cx_ptltag(0x1234567);
  }
  return cx_ptlu(a / b, 1, 4, 0, 0);
}
int main(void) {
  CHECK(lookup(opaque(700), opaque(7)), ref_entry(2, 0, 100));
  return PASS();
}
#endif
