// A private table with long rows gets an array for each column that is read.

// RUN: %compile | FileCheck %s
// RUN: %compile %rv32 | FileCheck %s

#include "Inputs/common.h"

#undef E1
#define E1(n) {(u8)(n), (u8)((n) * 3), (u8)((n) * 77 >> 2)}

#define COLUMNS(t, x)                                                          \
  ((t)[BYTE(x, 0)][1] ^ (t)[BYTE(x, 1)][2] ^ (t)[BYTE(x, 2)][1])

static const u8 only_read[256][3] = {E256(0)};
// CHECK-LABEL: {{^}}split:
// CHECK-COUNT-3: cx.sboxa.b
u8 split(u32 x) { return COLUMNS(only_read, x); }

// The original would have to stay too.
// CHECK-LABEL: {{^}}also_passed_on:
// CHECK-NOT: cx.sbox
static const u8 passed_on[256][3] = {E256(1)};
u8 also_passed_on(u32 x, const void **table) {
  *table = passed_on;
  return COLUMNS(passed_on, x);
}

const u8 exported[256][3] = {E256(2)};
u8 in_other_files(u32 x) { return COLUMNS(exported, x); }

// CHECK-NOT: {{^}}only_read:
// CHECK: only_read.{{[12]}}:
