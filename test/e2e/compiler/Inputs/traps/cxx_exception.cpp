// Wrong assumption: reloading the tables after a call returns is enough. The
// callee loads its own and throws; a destructor and the catching loop then use
// theirs.
// RUNS: ptlux
#include "trap.h"

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2),
                 C[4][256] = TABLES(3);

struct Rejected {
  u32 tag;
};

struct Wiper {
  u32 &word;
  ~Wiper() { word = CIPHER(C, word, 128); }
};

HOT void authenticate(u32 x) { throw Rejected{CIPHER(B, x, 128)}; }

HOT u32 cipher(u32 x) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    ROUND(A, r);
    if (r % 128 != 50)
      continue;
    u32 word = s1;
    try {
      Wiper wiper{word};
      authenticate(s0);
    } catch (const Rejected &rejected) {
      s0 = rejected.tag, s1 = word;
    }
  }
  return RESULT;
}

REF u32 reference(u32 x) {
  Model m;
  model_fill(&m, 1);
  model_begin(&m, x);
  for (u32 r = 0; r < ROUNDS; r++) {
    model_round(&m, r);
    if (r % 128 == 50) {
      m.s[0] = expected(2, m.s[0], 128);
      m.s[1] = expected(3, m.s[1], 128);
    }
  }
  return model_result(&m);
}

int main() {
  for (u32 x = 0; x < 3; x++)
    CHECK(cipher(x), reference(x));
  return PASS();
}
