// Wrong assumption: a const call may move anywhere. This one fills the tables,
// and follows the rounds in a block whose lookups are put in another order.
// FLAGS: -mtune=cx-1w
// RUNS: ptlux
#include "trap.h"

static const u32 A[4][256] = TABLES(1), B[4][256] = TABLES(2);
u32 table[256];

__attribute__((const, weak)) u32 other(u32 rounds) {
  return CIPHER(B, 1, rounds);
}

#define FOUR(X, n) X(n, 0) X(n, 1) X(n, 2) X(n, 3)
#define SIXTEEN(X, a, b, c, d) FOUR(X, a) FOUR(X, b) FOUR(X, c) FOUR(X, d)
#define ALL(X)                                                                 \
  SIXTEEN(X, 0, 1, 2, 3) SIXTEEN(X, 4, 5, 6, 7) SIXTEEN(X, 8, 9, 10, 11)
#define READ(n, i) u32 v##n##_##i = table[BYTE(words[n], i)];
#define JOIN(n, i) hash = hash * hash + v##n##_##i;
#define BODY                                                                   \
  BEGIN(words[0]);                                                             \
  ROUND(A, 1);                                                                 \
  ROUND(A, 2);                                                                 \
  ROUND(A, 3);                                                                 \
  ROUND(A, 4);                                                                 \
  ROUND(A, 5);                                                                 \
  ROUND(A, 6);                                                                 \
  u32 hash = other(rounds);                                                    \
  ALL(READ) ALL(JOIN) return (hash / (s0 | 1) - s1) / (s2 | 1) - s3

u32 words[12];
HOT u32 mix(u32 rounds) { BODY; }
REF u32 ref_mix(u32 rounds) { BODY; }

int main(void) {
  for (u32 i = 0; i < 256; i++)
    table[i] = words[i % 12] = ref_entry(3, 0, i);
  for (u32 n = 0; n < 600; n++) {
    u32 rounds = n % 200 == 199 ? 3000 : 0;
    words[0]++;
    u32 got = mix(rounds);
    CHECK(got, ref_mix(rounds));
  }
  return PASS();
}
