// Whatever is xored into a state, its rounds are selected and pass their check.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mtune=cx-1w -mno-scalar-strict-align \
// DEFINE:   -fverify-intermediate-code -S -o - %s
// RUN: %{cc} -march=rv64gc_zbb_zkn -g | FileCheck %s
// RUN: %{cc} -march=rv64gcv_zkn_zvkned -Os | FileCheck %s

#include "Inputs/aes.h"

extern "C" {

// Without a trip, the result is not initialised.
// CHECK-LABEL: {{^}}undefined_start:
// CHECK: {{aes64esm|vaesem}}
void undefined_start(Words *state, const u32 *key, int n) {
  Words s = *state, t;
  for (int i = 0; i < n; i++, key += 8) {
    t = on_words(s, key);
    s = on_words(t, key + 4);
  }
  *state = {t.a, t.b, t.c, t.d}; // NOLINT: that is what is tested.
}

// CHECK-LABEL: {{^}}constant_expression:
// CHECK-DAG: {{aes64esm|vaesem}}
// CHECK-DAG: hi(cookie)
extern char cookie;
void constant_expression(Words *state, const u32 *key) {
  Words s = on_words(*state, key);
  s.a ^= u64(&cookie);
  *state = on_words(s, key + 4);
}

// One byte of the key is loaded twice, by two spellings of its address.
// CHECK-LABEL: {{^}}key_written_between:
// CHECK-COUNT-2: {{aes64esm|vaesem}}
void key_written_between(u8 *s, u8 *context, u8 x) {
  const u8 *key = context + 5;
  in_place(s, key);
  substitute_and_shift(s);
  context[16] ^= x;
  mix(s);
  add_key(s, key);
}

// With -g, the stores to an array that stays in memory are tracked.
// CHECK-LABEL: {{^}}tracked_assignments:
// CHECK: {{aes64esm|vaesem}}
void wipe(void *);
void tracked_assignments(u8 *out, const u8 *in, const u8 *key, int n) {
  u8 s[16];
  __builtin_memcpy(s, in, 16);
  in_place(s, key, n);
  __builtin_memcpy(out, s, 16);
  wipe(s);
}
}
