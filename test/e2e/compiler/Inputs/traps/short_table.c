// Wrong assumption: every S-box has 256 entries that may be read. These have
// 64, as in DES, and each ends at an unreadable page.
#include "trap.h"

HOT u32 cipher(u32 *const *t, u32 l, u32 r) {
  const u32 *t0 = t[0], *t1 = t[1], *t2 = t[2], *t3 = t[3];
  for (u32 n = 0; n < 4 * ROUNDS; n++) {
    u32 next = l ^ n ^ LOOKUP(t0, r & 63) ^ LOOKUP(t1, r >> 8 & 63) ^
               LOOKUP(t2, r >> 16 & 63) ^ LOOKUP(t3, r >> 24 & 63);
    l = r, r = next;
  }
  return l + r;
}

REF u32 reference(u32 l, u32 r) {
  for (u32 n = 0; n < 4 * ROUNDS; n++) {
    u32 next = l ^ n;
    for (u32 j = 0; j < 4; j++)
      next ^= ref_entry(1, j, shr(r, 8 * j) % 64);
    l = r, r = next;
  }
  return l + r;
}

int main(void) {
  u32 *t[4];
  for (u32 j = 0; j < 4; j++) {
    t[j] = before_guard(64 * sizeof(u32));
    for (u32 i = 0; i < 64; i++)
      t[j][i] = ENTRY(1, j, i);
  }
  for (u32 x = 0; x < 4; x++)
    CHECK(cipher(t, x, ~x), reference(x, ~x));
  return PASS();
}
