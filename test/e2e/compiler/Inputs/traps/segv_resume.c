// Wrong assumption: a lookup or a fill never faults, or is not resumed if it
// does. Half the tables are unreadable until a handler, which also encrypts,
// allows it.
// FLAGS: -mtune=cx-1w
// RUNS: cipher:sboxa.w other:ptlux
#include "trap.h"

static const u32 OTHER[4][256] = TABLES(9);
static char *volatile locked;
static volatile sig_atomic_t faults, handler_errors;

HOT u32 cipher(const u32 (*T)[256], u32 x) { return CIPHER(T, x, ROUNDS); }
HOT u32 other(u32 x, u32 rounds) { return CIPHER(OTHER, x, rounds); }

static void handler(int number) {
  (void)number;
  NEED(++faults <= 4);
  handler_errors += errors(other, 9);
  protect(locked, PROT_READ | PROT_WRITE);
}

int main(void) {
  locked = map_pages(2, MAP_PRIVATE) + PAGE;
  u32(*T)[256] = (void *)(locked - PAGE / 2);
  on_signal(SIGSEGV, handler);
  for (u32 seed = 1; seed <= 4; seed++) {
    FILL(T, seed);
    protect(locked, PROT_NONE);
    CHECK(cipher(T, seed), expected(seed, seed, ROUNDS));
    protect(locked, PROT_READ | PROT_WRITE);
  }
  NEED(faults > 0);
  CHECK(handler_errors, 0);
  return PASS();
}
