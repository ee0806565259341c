// Wrong assumption: a sum of moved bits is a permutation. Beside a true one,
// these duplicate a bit, drop a bit, or OR two bits into one place.
#include "trap.h"

#define SOURCE(i) (((i) * 13 + 5) % 32)
#define MOVE(from, to) ((x >> (from) & 1) << (to))
#define MOVE1(i) MOVE(SOURCE(i), i)
#define MOVE5(i)                                                               \
  (MOVE1(i) | MOVE1(i + 1) | MOVE1(i + 2) | MOVE1(i + 3) | MOVE1(i + 4))
#define BELOW_TOP                                                              \
  (MOVE5(0) | MOVE5(5) | MOVE5(10) | MOVE5(15) | MOVE5(20) | MOVE5(25) |       \
   MOVE1(30))

REF u64 with_top_bit(u64 x, u64 top) {
  u64 y = shl(top & 1, 31);
  for (u32 i = 0; i < 31; i++)
    y |= shl(shr(x, SOURCE(i)) & 1, i);
  return y;
}

#define CASE(name, top, ref_top)                                               \
  INLINE u32 name(u32 x) { return BELOW_TOP | (top); }                         \
  MIXER(u32, name, 8)                                                          \
  REF u64 ref_##name(u64 x) { return with_top_bit(x, ref_top); }

CASE(exact, MOVE1(31), shr(x, SOURCE(31)))
CASE(duplicated, MOVE(SOURCE(3), 31), shr(x, SOURCE(3)))
CASE(dropped, 0, 0)
CASE(overlapping, MOVE1(31) | MOVE(SOURCE(3), 31),
     shr(x, SOURCE(31)) | shr(x, SOURCE(3)))

int main(void) {
  CHECK_MIXER(exact);
  CHECK_MIXER(duplicated);
  CHECK_MIXER(dropped);
  CHECK_MIXER(overlapping);
  return PASS();
}
