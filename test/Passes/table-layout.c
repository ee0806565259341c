// Which tables are aligned or widened.

// DEFINE: %{cc} = %compile -mllvm -xcrypt-widen-tables
// RUN: %{cc} | FileCheck %s --implicit-check-not=.wide: --check-prefixes=DATA
// RUN: %{cc} | FileCheck %s

// Widening puts more of the data in addresses, so it has to be asked for.
// RUN: %compile | not grep '[.]wide'

// Nothing grows when size matters or the budget is spent.
// DEFINE: %{unchanged} = FileCheck %s --check-prefix=UNCHANGED
// RUN: %{cc} -Os | %{unchanged}
// RUN: %{cc} -Oz | %{unchanged}
// RUN: %{cc} -mllvm -xcrypt-table-budget=0 | %{unchanged}
// UNCHANGED-NOT: {{\.wide|p2align 10}}

// Debug information must not be left naming a table that is gone.
// RUN: %compile -g | clang -c -xassembler - -o %t.o
// RUN: llvm-nm --undefined-only %t.o | count 0

#include "Inputs/common.h"

#define FIELDS(t, x) ((t)[(x) >> 8 & 63] + (t)[(x) >> 16 & 63])

static const u32 Owned[256] = {E256(1)};
__attribute__((weak)) const u32 Weak[256] = {E256(2)};
__attribute__((section(".tables"))) const u32 Placed[256] = {E256(3)};
static const u32 Short[64] = {E64(4)}, Warmed[64] = {E64(5)};
static const u32 Alone[64] = {E64(6)}, Line[16] = {E16(7)};
const u32 Exported[64] = {E64(8)};
static u32 Writable[64];

// CHECK-LABEL: owned:
// CHECK: cx.sbox {{.*}}
u32 owned(u32 x) { return Owned[BYTE(x, 1)]; }

// CHECK-LABEL: weak:
// CHECK: cx.sboxa.w
u32 weak(u32 x) { return Weak[BYTE(x, 1)]; }

// CHECK-LABEL: placed:
// CHECK: cx.sboxa.w
u32 placed(u32 x) { return Placed[BYTE(x, 1)]; }

// CHECK-LABEL: widened:
// CHECK-NOT: and
// CHECK: ret
// DATA: {{^}}Short.wide:
// DATA: .size Short.wide, 1024
u32 widened(u32 x) { return FIELDS(Short, x); }

// A copy would leave the wrong lines warm.
u32 warmed(u32 x) {
  for (int i = 0; i < 64; i += 16)
    (void)*(const volatile u32 *)&Warmed[i];
  return FIELDS(Warmed, x);
}

// A copy would show the cache bits that it did not see before.
u32 one_field(u32 x) { return Alone[x >> 8 & 63]; }
u32 one_cache_line(u32 x) { return Line[x >> 8 & 15] + Line[x >> 16 & 15]; }

u32 exported(u32 x) { return FIELDS(Exported, x); }

u32 writable(u32 x) { return Writable[x & 63] = FIELDS(Writable, x) + 1; }
