// Wrong assumption: a callee that writes no memory leaves the on-chip tables
// alone. This one is a pure function with eight tables of its own.
#include "trap.h"

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2),
                 C[4][256] = TABLES(3);

HOT __attribute__((const)) u32 inner(u32 x) {
  u32 y = CIPHER(B, x, 128);
  return CIPHER(C, y, 128);
}

HOT u32 outer(u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    ROUND(A, r);
    if (r % 128 == 50)
      s0 = inner(s0);
  }
  return RESULT;
}

REF u32 reference(u32 x) {
  Model m;
  model_fill(&m, 1);
  model_begin(&m, x);
  for (u32 r = 0; r < ROUNDS; r++) {
    model_round(&m, r);
    if (r % 128 == 50)
      m.s[0] = expected(3, expected(2, m.s[0], 128), 128);
  }
  return model_result(&m);
}

int main(void) {
  for (u32 x = 0; x < 4; x++)
    CHECK(outer(x), reference(x));
  return PASS();
}
