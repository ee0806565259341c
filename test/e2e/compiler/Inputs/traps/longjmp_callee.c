// Wrong assumption: code that borrows the on-chip tables returns normally and
// so can put them back. This callee leaves its round loop by longjmp.
// FLAGS: -mtune=cx-1w
// RUNS: around:ptlux give_up:ptlux
#include "trap.h"
#include <setjmp.h>

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);
static jmp_buf escape;
static volatile u32 abandoned;

HOT u32 cipher(u32 x, u32 rounds) { return CIPHER(A, x, rounds); }

HOT void give_up(u32 x, u32 rounds) {
  BEGIN(x);
  for (u32 r = 0; r < ROUNDS; r++) {
    if (r == rounds) {
      abandoned = RESULT;
      longjmp(escape, 1);
    }
    ROUND(B, r);
  }
}

HOT u32 around(u32 x) {
  volatile u32 y = CIPHER(A, x, ROUNDS);
  if (!setjmp(escape))
    give_up(y, opaque(300));
  return CIPHER(A, abandoned, ROUNDS);
}

int main(void) {
  for (u32 x = 0; x < 3; x++) {
    CHECK(around(x),
          expected(1, expected(2, expected(1, x, ROUNDS), 300), ROUNDS));
    CHECK(errors(cipher, 1), 0);
  }
  return PASS();
}
