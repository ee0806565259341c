// Wrong assumption: only an interrupt function's own lookups can disturb the
// interrupted code. This one is not even optimised, and calls two ciphers in
// another file. A fault diverts into it; its illegal mret sends the cipher
// back.
// FLAGS: -mtune=cx-1w
// ALSO: -DCALLEES -c -o callees.o
// LINK: -static callees.o
// RUNS: cipher:ptlux service:ptltag
#include "trap.h"
#include <ucontext.h>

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
static const u32 T[4][256] = TABLES(1);
static volatile u32 *keys, word;
static volatile unsigned long resume;

__attribute__((interrupt("machine"), optnone, noinline)) void service(void) {
  word = others(7);
}

REF void divert(int number, siginfo_t *info, void *context) {
  unsigned long *pc = &((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
  if (number == SIGILL) {
    *pc = resume;
    return;
  }
  allow_keys(keys);
  resume = *pc;
  *pc = (unsigned long)service;
}

HOT u32 cipher(u32 x, u32 rounds) {
  const volatile u32 *k = keys;
  BEGIN(x);
  for (u32 r = 0; r < rounds; r++)
    ROUND(T, k[r]);
  return RESULT;
}

int main(void) {
  struct sigaction action = {.sa_sigaction = divert, .sa_flags = SA_SIGINFO};
  NEED(!sigaction(SIGSEGV, &action, 0) && !sigaction(SIGILL, &action, 0));
  keys = split_keys();
  forbid_keys(keys);
  CHECK(cipher(9, opaque(ROUNDS)), expected(1, 9, ROUNDS));
#ifdef __riscv_xcryptptlu
  // The handler gave the tables back.
  CHECK(__builtin_riscv_cx_ptlchk(1) < 0, 0);
#endif
  CHECK(word, expected(3, expected(2, 7, ROUNDS), ROUNDS));
  return PASS();
}
#endif
