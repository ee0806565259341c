// A cascade of two ciphers, each with tables in a key of its own.
#include "scenes.h"
#define TWO_KEYS(a, b, k, n)                                                   \
  ({                                                                           \
    u32 x = 1;                                                                 \
    for (u32 r = 0; r < n; r++)                                                \
      x = COLUMN(a->t[0], a->t[1], a->t[2], a->t[3], x, x, x, x),              \
      x = COLUMN(b->t[0], b->t[1], b->t[2], b->t[3], x, x, x, x), x += k[r];   \
    x;                                                                         \
  })
__attribute__((noinline)) u32 cascade(const Keyed *a, const Keyed *b,
                                      const volatile u32 *k, u32 n) {
  return TWO_KEYS(a, b, k, n);
}
REF u32 reference(const volatile Keyed *a, const volatile Keyed *b,
                  const volatile u32 *k, u32 n) {
  return TWO_KEYS(a, b, k, n);
}
