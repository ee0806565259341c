// On RV32 a pair of rotated words is xored word by word.

// RUN: %compile %rv32 | FileCheck %s

#include "Inputs/common.h"

#define PAIR(high, low, shift) ((u64)(high) << (shift) | (low))

// CHECK-LABEL: {{^}}halves:
// CHECK-COUNT-2: cx.rolx {{.*}}, 27
// CHECK-NEXT: ret
u64 halves(u64 v) { return v ^ PAIR(ROL(v >> 32, 27), ROL(v, 27), 32); }

// CHECK-LABEL: {{^}}two_pairs:
// CHECK-COUNT-4: cx.rolx
// CHECK-NEXT: ret
u64 two_pairs(u64 v) {
  return v ^ PAIR(ROL(v >> 32, 3), ROL(v, 4), 32) ^
         PAIR(ROL(v, 9), ROL(v >> 32, 10), 32);
}

// The words overlap in one bit.
// CHECK-LABEL: {{^}}overlapping:
// CHECK-NOT: cx.rolx
u64 overlapping(u64 v) { return v ^ PAIR(ROL(v >> 32, 27), ROL(v, 27), 31); }
