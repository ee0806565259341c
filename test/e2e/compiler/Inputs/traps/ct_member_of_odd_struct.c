// Wrong assumption: rounding an offset up to a member's place is the same for
// every stride. These entries are 12 bytes apart, and the index has no bound.
// FLAGS: -mcrypto-ext-constant-time
#include "trap.h"

struct {
  u32 a, b, c;
} written[4] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
static const struct {
  u16 a, b, c;
} fixed[3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};

HOT u32 middle(long i) { return written[i].b; }
HOT u32 last(long i) { return fixed[i].c; }

int main(void) {
  for (long i = 0; i < 3; i++) {
    CHECK(middle(opaque(i)), 3 * i + 2);
    CHECK(last(opaque(i)), 3 * i + 3);
  }
  return PASS();
}
