// Wrong assumption: only an interrupt function's own lookups can disturb the
// interrupted code. This one is not even optimised, and calls two ciphers in
// another file. A fault diverts into it; its illegal mret sends the cipher
// back.
// FLAGS: -mtune=cx-1w
// ALSO: -DCALLEES -c -o callees.o
// LINK: -static callees.o
// RUNS: cipher:ptlux service:ptltag
#include "trap.h"

u32 others(u32 x);

#ifdef CALLEES
static const u32 U[4][256] = TABLES(2);
static Keyed key = {TABLES(3)};

u32 others(u32 x) {
  Keyed *k = (Keyed *)opaque((uintptr_t)&key);
  u32 rounds = opaque(ROUNDS);
  x = CIPHER(U, x, rounds);
  return CIPHER(k->t, opaque(x), rounds);
}
#else
#define INTERRUPTS
#include "scenes.h"

static volatile u32 word;

__attribute__((interrupt("machine"), optnone, noinline)) void service(void) {
  word = others(7);
}

int main(void) {
  check_interrupted_cipher();
#ifdef __riscv_xcryptptlu
  // The handler gave the tables back.
  CHECK(__builtin_riscv_cx_ptlchk(1) < 0, 0);
#endif
  CHECK(word, expected(3, expected(2, 7, ROUNDS), ROUNDS));
  return PASS();
}
#endif
