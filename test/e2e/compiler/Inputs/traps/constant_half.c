// Wrong assumption: a state has no more bytes than a step takes. This Feistel
// network starts from a constant half, so two rounds share their inputs.
// FLAGS: -mtune=cx-1w
#include "trap.h"

static const u32 T[4][256] = TABLES(1);
u8 keys[136];
u32 halves[16];

#define BOX(j, from, x, k)                                                     \
  T[j][(from) + ((BYTE(x, j) >> 2) ^ (keys[(k) + (j)] & 63))]
#define BOXES(from, x, k)                                                      \
  (BOX(0, from, x, k) ^ BOX(1, from, x, k) ^ BOX(2, from, x, k) ^              \
   BOX(3, from, x, k))
#define F(x, i)                                                                \
  (BOXES(0, x, 8 * (i)) ^ BOXES(128, (x) << 4 | (x) >> 28, 8 * (i) + 4))
#define BODY                                                                   \
  u32 left = 5;                                                                \
  for (int i = 0; i < 16; i++) {                                               \
    u32 next = left ^ F(right, i);                                             \
    left = right;                                                              \
    halves[i] = right = next;                                                  \
  }                                                                            \
  return left ^ F(right, 16)

HOT u32 network(u32 right) { BODY; }
REF u32 ref_network(u32 right) { BODY; }

int main(void) {
  for (u32 i = 0; i < sizeof keys; i++)
    keys[i] = ref_entry(2, 0, i);
  for (u32 n = 0; n < 200; n++)
    CHECK(network(ref_entry(3, 0, n)), ref_network(ref_entry(3, 0, n)));
  return PASS();
}
