// Wrong assumption: a fill may read a little past a table, or write it back.
// One set exactly fills a read-only page between two unmapped ones. Another
// table is half read-only, and the loop writes only its other half.
// FLAGS: -mtune=cx-1w -mno-scalar-strict-align
// RUNS: keyed:ptlux bytes:sboxa.b half_written:sboxa.w
#include "trap.h"

typedef struct {
  u8 t[256], beyond;
} Bytes;

HOT u32 keyed(const Keyed *key, u32 rounds) {
  return CIPHER(key->t, 1, rounds);
}

#define SUBSTITUTE(t, x)                                                       \
  (t[BYTE(x, 0)] ^ t[BYTE(x, 1)] ^ t[BYTE(x, 2)] ^ t[BYTE(x, 3)])
#define BYTES_BODY(t)                                                          \
  u32 x = 1;                                                                   \
  for (u32 r = 0; r < rounds; r++)                                             \
    x = (x + SUBSTITUTE(t, x)) * 0x9e3779b1u + r;                              \
  return x
HOT u32 bytes(const Bytes *key, u32 rounds) { BYTES_BODY(key->t); }
REF u32 ref_bytes(const volatile u8 *t, u32 rounds) { BYTES_BODY(t); }

#define HALF_BODY(t)                                                           \
  u32 x = 1;                                                                   \
  for (u32 r = 0; r < rounds; r++) {                                           \
    x += SUBSTITUTE(t, x);                                                     \
    t[r & 127] = x;                                                            \
  }                                                                            \
  return x
HOT u32 half_written(Keyed *key, u32 rounds) { HALF_BODY(key->t[0]); }
REF u32 ref_half_written(volatile u32 *t, u32 rounds) { HALF_BODY(t); }

int main(void) {
  char *page = map_pages(3, MAP_PRIVATE) + PAGE;
  u32 rounds = opaque(4 * ROUNDS);
  FILL(((Keyed *)page)->t, 1);
  protect(page - PAGE, PROT_NONE);
  protect(page, PROT_READ);
  protect(page + PAGE, PROT_NONE);
  CHECK(keyed((Keyed *)page, rounds), expected(1, 1, rounds));
  for (u32 at_end = 0; at_end < 2; at_end++) {
    Bytes *key = (Bytes *)(page + at_end * (PAGE - sizeof(Bytes)));
    CHECK(bytes(key, rounds), ref_bytes(key->t, rounds));
  }

  char *read_only = map_pages(2, MAP_PRIVATE) + PAGE;
  Keyed *key = (Keyed *)(read_only - 128 * sizeof(u32));
  Model m;
  model_fill(&m, 2);
  FILL(key->t, 2);
  protect(read_only, PROT_READ);
  CHECK(half_written(key, rounds), ref_half_written(m.t[0], rounds));
  return PASS();
}
