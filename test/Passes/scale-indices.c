// RUN: %compile | FileCheck %s

#include "Inputs/common.h"

// CHECK-LABEL: too_wide_for_andi:
// CHECK: slli {{.*}}, 52
// CHECK-NEXT: srli {{.*}}, 50
// CHECK-NEXT: add
// CHECK-NEXT: lw
u32 too_wide_for_andi(const u32 *t, u32 x) { return t[x & 0xfff]; }

// CHECK-LABEL: fits_andi:
// CHECK: andi {{.*}}, 1023
u32 fits_andi(const u32 *t, u32 x) { return t[x & 0x3ff]; }
