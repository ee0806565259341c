// Selecting rounds respects the function around them.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mtune=cx-1w -mno-scalar-strict-align -S -o - %s
// RUN: %{cc} -march=rv64gc_zbb_zkn | FileCheck %s --check-prefixes=CHECK,SCALAR
// RUN: %{cc} -march=rv64gcv_zvkned | FileCheck %s --check-prefixes=CHECK,VECTOR
// RUN: %{cc} -march=rv64gc_zbb_zkn -emit-llvm -DMANY_LOADS \
// RUN:   | opt -passes=xcrypt-normalize -debug-only=xcrypt-normalize -disable-output 2>&1 \
// RUN:   | awk '/^Deferring/ { n = 0 } /^Testing/ && ++n > most { most = n } \
// RUN:          END { exit !(most > 0 && most <= 64) }'

#include "Inputs/aes.h"

#define FOUR(x) x x x x

extern "C" {

#ifdef MANY_LOADS
// Each test costs time in proportion to the function, so a stretch has few.
u32 many_loads(u8 *s, const u8 *key, const u32 *table, u32 x) {
  in_place(s, key);
  FOUR(FOUR(FOUR(FOUR(x = table[x & 255] + (x >> 3);))))
  in_place(s, key + 16);
  return x;
}
#else
void unrelated(u32 *p) {
  FOUR(FOUR(p[0] = p[1] * 77 + (p[2] >> 3); p[1] ^= p[0] * p[2]; p[2] += p[1];))
}

// CHECK-LABEL: {{^}}calls_unrelated:
// CHECK-DAG: call unrelated
// CHECK-DAG: {{aes64esm|vaesem}}
// CHECK: .size
void calls_unrelated(Words *state, const u32 *key, int n, u32 *other) {
  if (__builtin_expect(n < 0, 0))
    unrelated(other);
  Words s = *state;
  for (int i = 0; i < n; i++, key += 4)
    s = on_words(s, key);
  *state = s;
}

// A handler does not save the vector registers.
// CHECK-LABEL: {{^}}handler:
// SCALAR: aes64esm
// VECTOR-NOT: vaes
// CHECK: mret
Words shared;
u32 keys[40];
__attribute__((interrupt)) void handler() {
  Words s = shared;
  for (int i = 0; i < 40; i += 4)
    s = on_words(s, keys + i);
  shared = s;
}

// CHECK: .section .ramfunc
// CHECK-LABEL: {{^}}in_section:
// CHECK: {{aes64esm|vaesem}}
// CHECK-NOT: {{\.(text|section)}}
// CHECK: {{^}}in_section.overlap:
void prepare(u8 *);
__attribute__((section(".ramfunc"))) void in_section(u8 *s, const u8 *key) {
  prepare(s);
  in_place(s, key, 10);
}
#endif
}
