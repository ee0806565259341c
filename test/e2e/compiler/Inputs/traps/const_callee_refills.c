// Wrong assumption: a function that is declared const leaves the tables alone,
// so its call may sink below a tag check. The other file gives it a fill.
// FLAGS: -mtune=cx-1w
// ALSO: -DCALLEE -c -o callee.o
// LINK: -static callee.o
// RUNS: cipher:ptlux
#include "trap.h"
#include <xcrypt.h>

__attribute__((const, noinline)) u32 cipher(u32 x, u32 rounds);

#ifdef CALLEE
static const u32 T[4][256] = TABLES(1);

u32 cipher(u32 x, u32 rounds) { return CIPHER(T, x, rounds); }
#else
enum { TAG = 0x1234567 };

static u32 own_table(u32 y) {
  if (cx_ptlchk(TAG)) {
    for (u32 i = 0; i < 256; i++)
      cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);
    cx_ptltag(TAG);
  }
  return cx_ptlu(y, 1, 4, 0, 0);
}

HOT u32 both(u32 x, u32 rounds) { return own_table(cipher(x, rounds)); }

int main(void) {
  for (u32 rounds = 1; rounds <= ROUNDS; rounds *= 2)
    CHECK(both(9, rounds), ref_entry(2, 0, expected(1, 9, rounds) & 255));
  return PASS();
}
#endif
