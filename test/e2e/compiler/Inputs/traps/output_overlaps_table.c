// Wrong assumption: a long loop's output never reaches its tables. Here it lies
// just below them, just above them, or starts in them.
#include "trap.h"

enum { BLOCKS = 1024 };

typedef struct {
  u32 s[4][256], after;
} Key;

#define CHAIN(s)                                                               \
  for (long i = 0; i < n; i++) {                                               \
    _Pragma("unroll") for (u32 r = 0; r < 16; r++) x =                         \
        COLUMN(s[0], s[1], s[2], s[3], x, x, x, x) + r;                        \
    out[i * step] = x;                                                         \
  }                                                                            \
  return x

HOT u32 upwards(const Key *key, u32 *out, long n, u32 x) {
  const long step = 1;
  CHAIN(key->s);
}

HOT u32 downwards(const Key *key, u32 *out, long n, u32 x) {
  const long step = -1;
  CHAIN(key->s);
}

REF u32 reference(volatile u32 (*s)[256], volatile u32 *out, long n, u32 x,
                  long step) {
  CHAIN(s);
}

REF Key *fresh_key(void) {
  Key *key = (Key *)(map_pages(4, MAP_PRIVATE) + PAGE + 8);
  FILL(key->s, 1);
  return key;
}

int main(void) {
  // Where the output starts, in words from the first table, and its direction.
  static const long cases[][2] = {{-BLOCKS, 1}, {1024, 1}, {1023, 1},
                                  {-1, -1},     {0, -1},   {500, 1}};
  for (u32 i = 0; i < sizeof cases / sizeof *cases; i++) {
    long start = cases[i][0], step = cases[i][1];
    Key *a = fresh_key(), *b = fresh_key();
    CHECK((step > 0 ? upwards : downwards)(a, (u32 *)a + start, opaque(BLOCKS),
                                           i),
          reference(b->s, (u32 *)b + start, BLOCKS, i, step));
  }
  return PASS();
}
