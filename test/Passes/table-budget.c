// The budget goes to the hottest table, and only on a core that gains by it.

// RUN: %compile -mllvm -xcrypt-table-budget=1024 | FileCheck %s
// RUN: %compile -mtune=cx-1w | FileCheck %s --check-prefix=NARROW
// NARROW-NOT: p2align 10

#include "Inputs/common.h"

static const u32 Cold[256] = {E256(1)}, Hot[256] = {E256(2)};

// CHECK-LABEL: cold:
// CHECK: cx.sboxa.w
u32 cold(u32 x) { return Cold[BYTE(x, 1)]; }

// CHECK-LABEL: hot:
// CHECK: cx.sbox {{.*}}
u32 hot(u32 x, int n) {
  while (n--)
    x += Hot[BYTE(x, 1)];
  return x;
}
