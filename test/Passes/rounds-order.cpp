// Planning ends even if a step could leave some terms in several orders.

// RUN: prlimit --as=4000000000 clang -O2 -fcrypto-idioms -march=rv64gc_zbb_zkn \
// RUN:   -mtune=cx-1w -mno-scalar-strict-align -S -o /dev/null %s \
// RUN:   -Rpass=xcrypt-rounds -Rpass-missed=xcrypt-rounds 2>&1 | FileCheck %s

#include "Inputs/aes.h"

STEP void expand(Words &k) {
  u32 x = rol(k.d, 8);
  k.a ^=
      u32(box[x >> 24]) << 24 | box[x >> 16] << 16 | box[x >> 8] << 8 | box[x];
  k.b ^= k.a;
  k.c ^= k.b;
  k.d ^= k.c;
}

// Each byte of a substituted word goes into all four columns.
// CHECK: round {{selected as|left alone: moving its bytes}}
extern "C" void schedule_then_round(Words *state, const u32 *key) {
  Words s = *state;
  for (int i = 0; i < 5; i++)
    expand(s);
  expand(s);
  *state = on_words(s, key);
}
