// Wrong assumption: a call stays before the tag check that follows it. The
// optimiser takes the cipher for a pure function and sinks it; only later does
// it gain a fill.
// FLAGS: -mtune=cx-1w
#include "trap.h"
#include <xcrypt.h>

static const u32 T[4][256] = TABLES(1);
enum { TAG = 0x1234567 };

HOT u32 cipher(u32 x, u32 rounds) { return CIPHER(T, x, rounds); }

HOT u32 cipher_then_own_table(u32 x, u32 rounds) {
  u32 y = cipher(x, rounds);
  if (cx_ptlchk(TAG)) {
    for (u32 i = 0; i < 256; i++)
      cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);
    cx_ptltag(TAG);
  }
  return cx_ptlu(y, 1, 4, 0, 0);
}

int main() {
  for (u32 rounds = 1; rounds <= ROUNDS; rounds *= 2)
    CHECK(cipher_then_own_table(9, rounds),
          ref_entry(2, 0, expected(1, 9, rounds) & 255));
  return PASS();
}
