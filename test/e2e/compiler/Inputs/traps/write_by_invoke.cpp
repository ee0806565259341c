// Wrong assumption: the end of the block before a loop comes after every store
// that precedes the loop. Here that block ends in a call that rekeys the table.
// FLAGS: -mtune=cx-4w-plus
#include "trap.h"

static u32 T[4][256];

struct Guard {
  ~Guard() { opaque(0); }
};

HOT void rekey(u32 (*t)[256], u32 seed) {
  if (!seed)
    throw 0;
  FILL(t, seed);
}

HOT u32 cipher(u32 seed) {
  Guard guard;
  rekey(T, seed);
  return CIPHER(T, 1, ROUNDS);
}

int main() {
  try {
    for (u32 seed = 1; seed < 4; seed++)
      CHECK(cipher(opaque(seed)), expected(seed, 1, ROUNDS));
  } catch (int) {
    return 2;
  }
  return PASS();
}
