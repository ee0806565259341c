// The copy of a table reads it no more aligned than the source did.

// RUN: clang -O2 -mcrypto-ext=burke -mtune=cx-4w -S -emit-llvm -o - %s \
// RUN:   | opt -passes=xcrypt-copy-tables -S | FileCheck %s

#include "Inputs/keyed.h"

struct __attribute__((packed, aligned(4))) shifted {
  u32 even[256];
  u8 gap;
  u32 odd[256], last;
};

// CHECK-LABEL: {{^}}move:
// CHECK-NOT: load {{.*}} align 4
// CHECK-COUNT-8: load i32, {{.*}} align 1
void copied(const struct shifted *k, u32 *out, long n) {
  u32 x = 1;
  for (long i = 0; i < n; i++) {
#pragma unroll
    for (int r = 0; r < 16; r++)
      x = (k->even[BYTE(x, 0)] ^ k->odd[BYTE(x, 1)]) + r;
    out[i] = x;
  }
}
