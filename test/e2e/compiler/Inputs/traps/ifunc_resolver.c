// Wrong assumption: a fill, a copy or a wipe may call the C library or need a
// symbol. These run in a resolver, before the loader has bound any function.
// FLAGS: -fPIE -mtune=cx-1w
// LINK: -pie -Wl,-z,now
// RUNS: resident:ptlux keyed:ptlunpin chained:sbox
// UNWATCHED: resident:ptlux keyed:ptlclr chained:sbox
#include "trap.h"

static const u32 FIXED[4][256] = TABLES(9);
static Keyed key;
static volatile u32 early[3];

HOT u32 resident(u32 x, u32 rounds) { return CIPHER(FIXED, x, rounds); }
HOT u32 keyed(const Keyed *own, u32 rounds) {
  return CIPHER(own->t, 1, rounds);
}

// With nothing but cx.sbox, this loop works on an aligned copy.
#define CHAIN(t, x)                                                            \
  ((t[0][BYTE(x, 3)] + t[1][BYTE(x, 2)] ^ t[2][BYTE(x, 1)]) + t[3][BYTE(x, 0)])
__attribute__((target("arch=rv64gc_xcryptsbox;tune=cx-4w")))
HOT u32 chained(const Keyed *own, u32 rounds) {
  u32 x = 1;
  for (u32 r = 0; r < rounds; r++)
    for (u32 i = 0; i < 16; i++)
      x = CHAIN(own->t, x) ^ r;
  return x;
}

REF u32 plain(u32 x, u32 rounds) { return expected(8, x, rounds); }

REF __attribute__((no_stack_protector)) Cipher *resolve(void) {
  FILL(key.t, 1);
  early[0] = resident(1, ROUNDS);
  early[1] = keyed((Keyed *)opaque((uintptr_t)&key), opaque(ROUNDS));
  early[2] = chained((Keyed *)opaque((uintptr_t)&key), opaque(ROUNDS));
  return early[0] ? resident : plain;
}
u32 dispatched(u32 x, u32 rounds) __attribute__((ifunc("resolve")));
REF u32 call_dispatched(u32 x, u32 rounds) { return dispatched(x, rounds); }

REF u32 chain_reference(void) {
  Model m;
  model_fill(&m, 1);
  u32 x = 1;
  for (u32 r = 0; r < 16 * ROUNDS; r++)
    x = CHAIN(m.t, x) ^ r / 16;
  return x;
}

int main(void) {
  CHECK(early[0], expected(9, 1, ROUNDS));
  CHECK(early[1], expected(1, 1, ROUNDS));
  CHECK(early[2], chain_reference());
  CHECK(errors(call_dispatched, 9), 0);
  return PASS();
}
