// Wrong assumption: every call in the IR is a call in the source. Clang itself
// calls __divdc3 for the division.
// FLAGS: -mtune=cx-1w
#include "scenes.h"
#include <xcrypt.h>
static const u32 T[4][256] = TABLES(1);
_Complex double z = 6, w = 2;
HOT u32 f(u32 x, u32 rounds) {
  ENSURE();
  u32 y = CIPHER(T, x, rounds);
  z /= w;
  return cx_ptlu(y, 1, 4, 0, 0);
}
int main(void) {
  CHECK(f(opaque(9), opaque(ROUNDS)),
        ref_entry(2, 0, expected(1, 9, ROUNDS) & 255));
  return PASS();
}
