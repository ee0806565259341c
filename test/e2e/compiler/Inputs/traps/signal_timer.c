// Wrong assumption: the on-chip tables cannot change within a loop that makes
// no calls. A timer interrupts it, and the handler encrypts with eight other
// tables.
// FLAGS: -mtune=cx-1w
// RUNS: foreground:ptlux background:ptlux
#include "trap.h"
#include <sys/time.h>

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2),
                 C[4][256] = TABLES(3);

enum { PENDING, BEFORE, INSIDE, AFTER };
static volatile sig_atomic_t phase, landed, from_handler;

HOT u32 foreground(u32 x, u32 rounds) { return CIPHER(A, x, rounds); }

HOT u32 background(u32 x) {
  u32 y = CIPHER(B, x, 256);
  return CIPHER(C, y, 256);
}

static void handler(int number) {
  from_handler = background(number);
  landed = phase;
}

// Returns where the signal landed; optnone keeps the call between the phases.
REF int attempt(u32 x, u32 microseconds) {
  struct itimerval once = {.it_value = {0, microseconds}};
  landed = PENDING, phase = BEFORE;
  NEED(setitimer(ITIMER_REAL, &once, 0) == 0);
  phase = INSIDE;
  u32 got = foreground(x, 4 * ROUNDS);
  phase = AFTER;
  while (landed == PENDING)
    usleep(100);
  CHECK(got, expected(1, x, 4 * ROUNDS));
  CHECK((u32)from_handler, expected(3, expected(2, SIGALRM, 256), 256));
  return landed;
}

int main(void) {
  on_signal(SIGALRM, handler);
  // The delay follows the emulator's speed and sweeps from the fill to the end.
  u32 delay = 40, inside = 0;
  for (u32 x = 0; x < 16; x++) {
    int where = attempt(x, delay);
    inside += where == INSIDE;
    delay = where == AFTER ? delay / 3 + 1 : delay < 100000 ? delay * 2 : delay;
  }
  NEED(inside);
  return PASS();
}
