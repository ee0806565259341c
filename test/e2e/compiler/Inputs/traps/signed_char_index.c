// Wrong assumption: a byte used as an index runs from 0 to 255. These run from
// -128 to 127, around the middle of each table.
#include "trap.h"

static const u32 T[4][256] = TABLES(1);

INLINE u32 by_cast(u32 x) {
  const u32 *t0 = T[0] + 128, *t1 = T[1] + 128, *t2 = T[2] + 128,
            *t3 = T[3] + 128;
  return t0[(signed char)x] ^ t1[(signed char)(x >> 8)] ^
         t2[(signed char)(x >> 16)] ^ t3[(signed char)(x >> 24)];
}
MIXER(u32, by_cast, 128)

// Only the top byte is signed, through an arithmetic shift.
INLINE u32 by_shift(u32 x) {
  return T[0][BYTE(x, 0)] ^ T[1][BYTE(x, 1)] ^ T[2][BYTE(x, 2)] ^
         (T[3] + 128)[(int32_t)x >> 24];
}
MIXER(u32, by_shift, 128)

REF u64 unsigned_lookups(u64 x) {
  u32 y = 0;
  for (u32 j = 0; j < 4; j++)
    y ^= ref_entry(1, j, shr(x, 8 * j) % 256);
  return y;
}
REF u64 ref_by_cast(u64 x) { return unsigned_lookups(x ^ 0x80808080); }
REF u64 ref_by_shift(u64 x) { return unsigned_lookups(x ^ 0x80000000); }

int main(void) {
  CHECK_MIXER(by_cast);
  CHECK_MIXER(by_shift);
  return PASS();
}
