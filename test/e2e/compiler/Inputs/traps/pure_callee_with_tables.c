// Wrong assumption: a callee that is pure stays so. It gets tables of its own,
// and its caller runs rounds through others after the call.
// FLAGS: -mtune=cx-1w
// RUNS: inner:ptlux
#include "trap.h"

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);

HOT u32 inner(u32 x, u32 rounds) { return CIPHER(A, x, rounds); }
HOT u32 outer(u32 x) { return CIPHER(B, inner(x, ROUNDS), 12); }

int main(void) {
  for (u32 x = 0; x < 8; x++)
    CHECK(outer(opaque(x)), expected(2, expected(1, x, ROUNDS), 12));
  CHECK(inner(1, opaque(2)), expected(1, 1, 2));
  return PASS();
}
