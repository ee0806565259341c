// Short tables in one array each get an aligned place, and keep their mask.

// RUN: %compile | FileCheck %s --implicit-check-not=Seen.spread
// RUN: %compile -mtune=cx-1w | not grep '[.]spread'
// RUN: %compile | not grep '^Rows:'

// A debugger reads the original.
// RUN: %compile -g | FileCheck %s --check-prefixes=CHECK,DEBUG

#include "Inputs/common.h"

#define FIELDS(t, x) ((t)[0][(x) >> 8 & 63] + (t)[1][(x) >> 16 & 63])

static const u32 Rows[2][64] = {{E64(1)}, {E64(2)}};
static const u32 Seen[2][64] = {{E64(3)}, {E64(4)}};

// CHECK-LABEL: rows:
// CHECK: and
// CHECK-COUNT-2: cx.sbox {{.*}}
u32 rows(u32 x) { return FIELDS(Rows, x); }

// CHECK-LABEL: seen_elsewhere:
// CHECK: cx.sboxa.w
u32 seen_elsewhere(u32 x, const void **p) { return *p = Seen, FIELDS(Seen, x); }

// CHECK: .size Rows.spread, 2048
// DEBUG: .size Rows, 512
