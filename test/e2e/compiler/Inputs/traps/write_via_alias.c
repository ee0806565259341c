// Wrong assumption: the output buffer never overlaps the tables, because they
// are passed as const or because the output is written as bytes.
#include "trap.h"

HOT u32 to_words(const u32 (*T)[256], u32 *out, u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    ROUND(T, r);
    out[r % 8] = s0;
  }
  return RESULT;
}

HOT u32 to_bytes(const u32 (*T)[256], u8 *out, u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    ROUND(T, r);
    out[r % 8] = (u8)s0;
  }
  return RESULT;
}

REF u32 reference(Model *m, volatile u32 *out, int bytes, u32 x) {
  model_begin(m, x);
  for (u32 r = 0; r < ROUNDS; r++) {
    model_round(m, r);
    if (bytes)
      ((volatile u8 *)out)[r % 8] = (u8)m->s[0];
    else
      out[r % 8] = m->s[0];
  }
  return model_result(m);
}

int main(void) {
  static u32 T[4][256], apart[8], model_apart[8];
  Model m;
  model_fill(&m, 1);
  FILL(T, 1);
  // Disjoint, then the start, the middle and the very end of the tables.
  u32 *volatile out[] = {apart, T[0], &T[2][99], &T[3][248], &T[3][254]};
  volatile u32 *model_out[] = {model_apart, m.t[0], &m.t[2][99], &m.t[3][248],
                               &m.t[3][254]};
  for (u32 n = 0; n < 4; n++)
    CHECK(to_words(T, out[n], n), reference(&m, model_out[n], 0, n));
  for (u32 n = 0; n < 5; n++)
    CHECK(to_bytes(T, (u8 *)out[n], n), reference(&m, model_out[n], 1, n));
  return PASS();
}
