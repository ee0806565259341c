// Wrong assumption: what was known about the tables before fork still holds.
// The child goes on with the resident tables, then rekeys a page shared with
// its parent.
// FLAGS: -mtune=cx-1w
// RUNS: with_fixed:ptlux
#include "trap.h"
#include <sys/wait.h>

static const u32 FIXED[4][256] = TABLES(9);
static u32 (*shared)[256];

HOT u32 with_fixed(u32 x, u32 rounds) { return CIPHER(FIXED, x, rounds); }
HOT u32 with_shared(u32 x, u32 rounds) { return CIPHER(shared, x, rounds); }

int main(void) {
  shared = (void *)map_pages(1, MAP_SHARED);
  FILL(shared, 0);
  for (u32 seed = 1; seed <= 4; seed++) {
    CHECK(errors(with_shared, seed - 1), 0);
    if (seed % 2)
      CHECK(errors(with_fixed, 9), 0);
    pid_t child = fork();
    NEED(child >= 0);
    if (child == 0) {
      u32 wrong = errors(with_fixed, 9);
      FILL(shared, seed);
      _exit(wrong + errors(with_shared, seed) != 0);
    }
    int status;
    NEED(waitpid(child, &status, 0) == child);
    CHECK(status, 0);
    CHECK(errors(with_shared, seed), 0);
  }
  return PASS();
}
