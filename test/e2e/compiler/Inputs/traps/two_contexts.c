// Wrong assumption: the function that filled the on-chip tables identifies
// their contents. Two contexts take turns, between calls and within one loop.
#include "trap.h"

typedef struct {
  u32 t[4][256];
} Context;

HOT u32 cipher(const Context *c, u32 x) { return CIPHER(c->t, x, ROUNDS); }

HOT u32 cascade(const Context *a, const Context *b, u32 x) {
  for (u32 n = 0; n < 4; n++) {
    const Context *c = n % 2 ? b : a;
    x = CIPHER(c->t, x, ROUNDS);
  }
  return x;
}

int main(void) {
  static Context c[2];
  FILL(c[0].t, 0);
  FILL(c[1].t, 1);
  for (u32 n = 0; n < 9; n++)
    CHECK(cipher(&c[n % 3 % 2], n), expected(n % 3 % 2, n, ROUNDS));
  u32 want = 7;
  for (u32 n = 0; n < 4; n++)
    want = expected(n % 2, want, ROUNDS);
  CHECK(cascade(&c[opaque(0)], &c[opaque(1)], 7), want);
  return PASS();
}
