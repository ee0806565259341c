// Wrong assumption: a table that a loop mentions may be read before the loop.
// It is null here whenever its lookups are skipped, by a flag or by a count of
// zero.
#include "trap.h"

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);

HOT u32 counted(const u32 (*T)[256], u32 x, u32 rounds) {
  return CIPHER(T, x, rounds);
}

HOT u32 optional(const u32 (*extra)[256], u32 from, u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    ROUND(A, r);
    if (r >= from)
      ROUND(extra, r);
  }
  return RESULT;
}

REF u32 reference(u32 from, u32 x) {
  Model a, b;
  model_fill(&a, 1);
  model_fill(&b, 2);
  model_begin(&a, x);
  for (u32 r = 0; r < ROUNDS; r++) {
    model_round(&a, r);
    if (r < from)
      continue;
    for (u32 c = 0; c < 4; c++)
      b.s[c] = a.s[c];
    model_round(&b, r);
    for (u32 c = 0; c < 4; c++)
      a.s[c] = b.s[c];
  }
  return model_result(&a);
}

int main(void) {
  const u32(*volatile present)[256] = B, (*volatile absent)[256] = 0;
  for (u32 x = 0; x < 2; x++) {
    CHECK(counted(present, x, opaque(ROUNDS)), expected(2, x, ROUNDS));
    CHECK(counted(absent, x, opaque(0)), expected(2, x, 0));
    CHECK(optional(present, opaque(x), x), reference(x, x));
    CHECK(optional(absent, opaque(ROUNDS), x), reference(ROUNDS, x));
  }
  return PASS();
}
