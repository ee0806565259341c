// Wrong assumption: four T-tables that begin as rotations of one another are so
// throughout. One set is; in the other, the last table's upper half is not.
#include "trap.h"

#define TURN(x, n) ((u32)((x) * 0x100000001u >> (n)))
#define ROTATED(s, j, i) TURN(ENTRY(s, 0, i), 8 * (j))
#define HALF(s, j, i) TURN(ENTRY(s, 0, i), (j) == 3 && (i) >= 128 ? 8 : 8 * (j))

static const u32 TRUE_SET[4][256] = TABLES_OF(ROTATED, 1);
static const u32 FALSE_SET[4][256] = TABLES_OF(HALF, 1);

HOT u32 with_true(u32 x, u32 rounds) { return CIPHER(TRUE_SET, x, rounds); }
HOT u32 with_false(u32 x, u32 rounds) { return CIPHER(FALSE_SET, x, rounds); }

int main(void) {
  Model m;
  for (u32 j = 0; j < 4; j++)
    for (u32 i = 0; i < 256; i++)
      m.t[j][i] =
          shr(ref_entry(1, 0, i), 8 * j) | shl(ref_entry(1, 0, i), 32 - 8 * j);
  CHECK(errors_against(with_true, &m), 0);
  for (u32 i = 128; i < 256; i++)
    m.t[3][i] = m.t[1][i];
  CHECK(errors_against(with_false, &m), 0);
  return PASS();
}
