// Wrong assumption: owned tables are the program's. One key's tables go on chip
// around the loop, and the other's region saves them in each iteration.
// FLAGS: -mcrypto-ext-constant-time
#include "two_keys.h"
static Keyed a, b;
static u32 k[8], got;
HOT void work(void) { got = cascade(&a, &b, k, opaque(8)); }
int main(void) {
  FILL(a.t, 1);
  FILL(b.t, 2);
  on_small_stack(work, 3 * PAGE);
  CHECK(got, reference(&a, &b, k, 8));
  return PASS();
}
