// Wrong assumption: an earlier access beyond a table shows that all of it is
// still there. The mapping has since lost its second page; the indices stay in
// the first.
#include "trap.h"

#define BODY(t)                                                                \
  for (u32 i = 0; i < n; i++)                                                  \
    _Pragma("GCC unroll 16") for (u32 r = 0; r < 16; r++) {                    \
      u32 f = t[x >> 24] ^ t[256 + BYTE(x, 2)] ^ t[512 + BYTE(x, 1)] ^         \
              t[768 + BYTE(x, 0)] ^ y;                                         \
      y = x, x = f;                                                            \
    }                                                                          \
  return x + y

enum { ENTRIES_KEPT = 768 + 128 };

HOT u32 trim_and_run(u32 *t, u32 x, u32 n) {
  u32 y = t[1500];
  NEED(munmap(t + ENTRIES_KEPT, PAGE) == 0);
  BODY(t);
}

REF u32 reference(const volatile u32 *t, u32 x, u32 y, u32 n) { BODY(t); }

int main(void) {
  u32 *t = (u32 *)(map_pages(2, MAP_PRIVATE) + PAGE) - ENTRIES_KEPT;
  for (u32 i = 0; i <= 1500; i++)
    t[i] = ref_entry(1, 0, i) & 0x7f7f7f7f;
  u32 want = reference(t, 9, t[1500], ROUNDS);
  CHECK(trim_and_run((u32 *)opaque((uintptr_t)t), opaque(9), opaque(ROUNDS)),
        want);
  return PASS();
}
