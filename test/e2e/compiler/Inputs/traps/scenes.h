// Places to run a cipher in: a small stack, an interrupt, and between the
// program's own table instructions.
#include "trap.h"
#include <ucontext.h>
// Runs work() on a stack of so many bytes, above a large guard.
REF void on_small_stack(void (*work)(void), u32 bytes) {
  static ucontext_t caller, task;
  enum { GUARD = 32 };
  char *pages = map_pages(GUARD + (bytes + PAGE - 1) / PAGE, MAP_PRIVATE);
  for (u32 i = 0; i < GUARD; i++)
    protect(pages + i * PAGE, PROT_NONE);
  NEED(getcontext(&task) == 0);
  task.uc_stack.ss_sp = pages + GUARD * PAGE;
  task.uc_stack.ss_size = bytes;
  task.uc_link = &caller;
  makecontext(&task, work, 0);
  NEED(swapcontext(&caller, &task) == 0);
}
#ifdef INTERRUPTS
// A fault diverts cipher() into service(); its illegal mret sends it back.
void service(void);
static const u32 T[4][256] = TABLES(1);
static u32 *keys;
static volatile unsigned long resume;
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
REF void check_interrupted_cipher(void) {
  struct sigaction action = {.sa_sigaction = divert, .sa_flags = SA_SIGINFO};
  NEED(!sigaction(SIGSEGV, &action, 0) && !sigaction(SIGILL, &action, 0));
  keys = (u32 *)split_keys();
  forbid_keys(keys);
  u32 got = cipher(9, opaque(ROUNDS));
  NEED(resume);
  CHECK(got, expected(1, 9, ROUNDS));
}
#endif

// Puts the program's own table on chip, unless it is there.
#define ENSURE()                                                               \
  if (cx_ptlchk(0x1234567)) {                                                  \
    for (u32 i = 0; i < 256; i++)                                              \
      cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);                                     \
    cx_ptltag(0x1234567);                                                      \
  }
