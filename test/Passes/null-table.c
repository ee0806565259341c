// A table may lie at address 0, as in a boot ROM.

// RUN: %compile -mcrypto-ext -fno-delete-null-pointer-checks -o - | FileCheck %s

#include "Inputs/common.h"

static u32 stir(const u32 *t, u32 x, long n) {
  for (long i = 0; i < n; i++)
    x = t[BYTE(x, 0)] ^ t[256 + BYTE(x, 1)] ^ t[512 + BYTE(x, 2)] ^
        t[768 + BYTE(x, 3)];
  return x;
}

// CHECK-LABEL: from_rom:
// CHECK: cx.sbox
u32 from_rom(u32 x, long n) { return stir(0, x, n); }
