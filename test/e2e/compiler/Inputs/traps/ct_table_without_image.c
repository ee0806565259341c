// Wrong assumption: a constant table can always be read at compile time. These
// tables were initialised as floats, so the rounds have to fill from memory.
// FLAGS: -mcrypto-ext-constant-time
// RUNS: cipher:ptlw cipher:ptlclr
#include "trap.h"

#define FLOAT(seed, j, i) (float)ENTRY(seed, j, i)

static const union {
  float f[4][256];
  u32 t[4][256];
} both = {TABLES_OF(FLOAT, 1)};

HOT u32 cipher(u32 x, u32 rounds) { return CIPHER(both.t, x, rounds); }

int main(void) {
  static Model m;
  memcpy((void *)m.t, (void *)opaque((uintptr_t)&both), sizeof both);
  CHECK(errors_against(cipher, &m), 0);
  return PASS();
}
