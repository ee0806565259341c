// Wrong assumption: a loop that moves as many lookups as it has plain ones has
// moved them all. That in P is not plain, and that in b would save the tables
// in every trip.
// FLAGS: -mcrypto-ext-constant-time
#include "scenes.h"
#define PAIR(s, j, i) {ENTRY(s, j, i), i}
static const struct {
  u32 x, y;
} P[256] = {ENTRIES(PAIR, 3, 0)};
#define BODY                                                                   \
  {                                                                            \
    u32 x = 1;                                                                 \
    for (u32 r = 0; r < n; r++)                                                \
      x = a->t[0][x & 255] + b->t[0][x >> 24] + P[BYTE(x, 1)].x;               \
    return x;                                                                  \
  }
__attribute__((noinline)) u32 cascade(const Keyed *a, const Keyed *b,
                                      u32 n) BODY REF u32
    reference(const volatile Keyed *a, const volatile Keyed *b, u32 n) BODY
    static Keyed a,
    b;
static u32 got;
HOT void work(void) { got = cascade(&a, &b, opaque(8)); }
int main(void) {
  FILL(a.t, 1);
  FILL(b.t, 2);
  on_small_stack(work, 3 * PAGE);
  CHECK(got, reference(&a, &b, 8));
  return PASS();
}
