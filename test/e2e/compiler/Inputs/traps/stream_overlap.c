// Wrong assumption: a stream's bytes may be read and written a word at a time.
// An output just above the input is read again by the next steps.
// FLAGS: -mno-scalar-strict-align -mtune=cx-1w
#include "trap.h"

enum { LENGTH = 4096, MARGIN = 8 };

typedef struct {
  u8 s[256];
  u8 i, j;
} Stream;

#define STEP(n)                                                                \
  do {                                                                         \
    i = (i + 1) & 255;                                                         \
    u8 a = c->s[i];                                                            \
    j = (j + a) & 255;                                                         \
    u8 b = c->s[j];                                                            \
    c->s[i] = b, c->s[j] = a;                                                  \
    out[n] = in[n] ^ c->s[(a + b) & 255];                                      \
  } while (0)

#define CRYPT                                                                  \
  size_t i = c->i, j = c->j;                                                   \
  for (; words; words--, in += 4, out += 4) {                                  \
    STEP(0);                                                                   \
    STEP(1);                                                                   \
    STEP(2);                                                                   \
    STEP(3);                                                                   \
  }                                                                            \
  c->i = i, c->j = j

HOT void hot(Stream *c, const u8 *in, u8 *out, size_t words) { CRYPT; }

REF void ref(volatile Stream *c, const volatile u8 *in, volatile u8 *out,
             size_t words) {
  CRYPT;
}

int main(void) {
  static u8 data[2][LENGTH + 2 * MARGIN];
  static Stream streams[2];
  for (int distance = -5; distance <= 5; distance++) {
    for (u32 n = 0; n < sizeof data[0]; n++)
      data[0][n] = data[1][n] = ref_entry(1, 0, n);
    for (u32 n = 0; n < 256; n++)
      streams[0].s[n] = streams[1].s[n] = n * 77 + distance;
    u8 *got = data[0] + MARGIN, *want = data[1] + MARGIN;
    hot((Stream *)opaque((uintptr_t)&streams[0]), got, got + distance,
        opaque(LENGTH / 4));
    ref(&streams[1], want, want + distance, LENGTH / 4);
    CHECK(memcmp(data[0], data[1], sizeof data[0]), 0);
    CHECK(memcmp(&streams[0], &streams[1], sizeof(Stream)), 0);
  }
  return PASS();
}
