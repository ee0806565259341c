// Wrong assumption: a table's name and initialiser tell what it holds. A second
// file overrides a weak table, writes an extern one and reuses a static one's
// name.
// ALSO: -DSECOND -c -o second.o
// LINK: -static second.o
#include "trap.h"

extern u32 shared[4][256];
void rekey(u32 seed);
Cipher with_second_static;

#ifdef SECOND
const u32 replaceable[4][256] = TABLES(2);
static const u32 own[4][256] = TABLES(4);
u32 shared[4][256];

void rekey(u32 seed) { FILL(shared, seed); }
u32 with_second_static(u32 x, u32 rounds) { return CIPHER(own, x, rounds); }
#else
__attribute__((weak)) const u32 replaceable[4][256] = TABLES(1);
static const u32 own[4][256] = TABLES(3);

HOT u32 with_weak(u32 x, u32 rounds) { return CIPHER(replaceable, x, rounds); }
HOT u32 with_static(u32 x, u32 rounds) { return CIPHER(own, x, rounds); }
HOT u32 with_extern(u32 x, u32 rounds) { return CIPHER(shared, x, rounds); }

int main(void) {
  CHECK(errors(with_weak, 2), 0);
  CHECK(errors(with_static, 3), 0);
  CHECK(errors(with_second_static, 4), 0);
  for (u32 seed = 5; seed < 8; seed++) {
    rekey(seed);
    CHECK(errors(with_extern, seed), 0);
  }
  return PASS();
}
#endif
