// Selecting rounds adds no leak to code that constant-time mode cures.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mtune=cx-1w -mno-scalar-strict-align \
// DEFINE:   -mcrypto-ext-constant-time -Rno-assumed-public -Werror -S -o - %s
// RUN: %{cc} -march=rv64gc_zbb_zkn | FileCheck %s
// RUN: %{cc} -march=rv64gcv_zvkned | FileCheck %s

#include "Inputs/aes.h"

extern "C" {

// A test for overlap would branch on the address of this lookup.
// CHECK-LABEL: {{^}}writable_table:
// CHECK: {{aes64esm|vaesem}}
u8 writable[256];
void writable_table(u8 *s, const u8 *key) {
  in_place(s, key, 10);
  s[0] ^= writable[s[5]];
  s[1] ^= writable[s[7]];
}

// Only as the bound of a loop is the length taken for public.
// CHECK-LABEL: {{^}}short_loop:
// CHECK: {{aes64esm|vaesem}}
void short_loop(Words *state, const u32 *key, const u8 *tail, unsigned length) {
  Words s = *state;
  for (unsigned i = 0; i < length % 16; i++)
    s.a = s.a * 33 + tail[i];
  for (int i = 0; i < 10; i++, key += 4)
    s = on_words(s, key);
  *state = s;
}

static u32 tweak(u32 x, u32 y) {
  return (x * y + (x >> 3)) * (y ^ x >> 7) + x * x;
}

// Each conditional can be cured, but not one that holds the rounds too.
// CHECK-LABEL: {{^}}repeated_secret:
// CHECK: {{aes64esm|vaesem}}
void repeated_secret(Words *state, const u32 *key, int secret) {
  Words s = *state;
  if (secret)
    s.a = tweak(s.b, s.c);
  s = on_words(on_words(s, key), key + 4);
  if (secret)
    s.b = tweak(s.d, s.a);
  *state = on_words(on_words(s, key + 8), key + 12);
}
}
