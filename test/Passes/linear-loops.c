// A loop of constant length that is linear over GF(2) becomes its matrix.

// DEFINE: %{cc} = %compile -mtune=cx-1w -Rpass=xcrypt-linear-loops
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{	(beq|bne|blt|bge)}}'
// RUN: %{cc} | %{check} --check-prefixes=CHECK,RV64
// RUN: %{cc} -O1 -g | %{check} --check-prefixes=CHECK,RV64
// RUN: %{cc} %rv32 | %{check}
// RUN: %{cc} -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %{cc} -DMISS -fno-unroll-loops 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISS --implicit-check-not=remark:
// RUN: %{cc} -Os -Rpass-missed=xcrypt-linear-loops 2>&1 | FileCheck %s --check-prefix=SMALL

// REMARK-COUNT-6: loop over bits selected as shifts and masks
// SMALL: loop over bits left alone: its matrix would take as many instructions; optimise for speed
// SMALL-LABEL: {{^}}by_table:
// SMALL: {{beq|bne}}
// SMALL-LABEL: {{^}}by_formula:

#include "Inputs/common.h"

#define W4(n)                                                                  \
  (n) * 37 % 64, ((n) + 1) * 37 % 64, ((n) + 2) * 37 % 64, ((n) + 3) * 37 % 64
#define W16(n) W4(n), W4((n) + 4), W4((n) + 8), W4((n) + 12)
#define WIRES {W16(1), W16(17), W16(33), W16(49)}

static const u8 wire[64] = WIRES;
static u8 twice(u8 x) { return x << 1 ^ (x >> 7) * 0x1b; }

#ifndef MISS
// CHECK-LABEL: {{^}}by_table:
// RV64: cx.xbox
// CHECK: ret
u64 by_table(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out = out << 1 | (v >> wire[i] & 1);
  return out;
}

// CHECK-LABEL: {{^}}by_formula:
// RV64: cx.xbox
// CHECK: ret
u64 by_formula(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out |= (v >> i & 1) << (i / 4 + i % 4 * 16);
  return out;
}

// CHECK-LABEL: {{^}}mirror:
// CHECK: brev8
// CHECK: ret
u32 mirror(u32 v) {
  u32 out = 0;
  for (int i = 0; i < 32; i++)
    if (v & 1u << i)
      out |= 0x80000000u >> i;
  return out;
}

// CHECK-LABEL: {{^}}interleave:
// CHECK: ret
u64 interleave(u32 even, u32 odd) {
  u64 out = 0;
  for (int i = 0; i < 32; i++)
    out |= (u64)(even >> i & 1) << 2 * i | (u64)(odd >> i & 1) << (2 * i + 1);
  return out;
}

// CHECK-LABEL: {{^}}doubled:
// CHECK: ret
u8 doubled(u8 v) {
  for (int i = 0; i < 200; i++)
    v = twice(v);
  return v;
}

// CHECK-LABEL: {{^}}two_results:
// CHECK: ret
void two_results(u16 *out, u16 a, u16 b) {
  for (int i = 0; i < 100; i++) {
    a ^= b >> 3 ^ i;
    b ^= a << 5;
  }
  out[0] = a;
  out[1] = b;
}
#else
u8 writable[64] = WIRES;

// MISS-LABEL: {{^}}writable_table:
// MISS: {{beq|bne}}
u64 writable_table(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out = out << 1 | (v >> writable[i] & 1);
  return out;
}

// MISS-LABEL: {{^}}carries:
// MISS: {{beq|bne}}
u64 carries(u64 v) {
  u64 out = 0;
  for (int i = 0; i < 64; i++)
    out += (v >> i & 1) << (i / 4 + i % 4 * 15);
  return out;
}

// MISS-LABEL: {{^}}two_data_bits:
// MISS: {{beq|bne}}
u32 two_data_bits(u32 v) {
  u32 out = 0;
  for (int i = 0; i < 32; i++)
    if (v & 1u << i && v & 1)
      out |= 0x80000000u >> i;
  return out;
}

// MISS-LABEL: {{^}}early_exit:
// MISS: {{beq|bne}}
u8 early_exit(u8 v) {
  for (int i = 0; i < 200 && v != 1; i++)
    v = twice(v);
  return v;
}

// MISS-LABEL: {{^}}stores:
// MISS: {{beq|bne}}
u8 stores(u8 v, u8 *out) {
  for (int i = 0; i < 200; i++)
    out[i] = v = twice(v);
  return v;
}

// MISS-LABEL: {{^}}unknown_length:
// MISS: {{beq|bne}}
u8 unknown_length(u8 v, u8 n) {
  do
    v = twice(v);
  while (--n);
  return v;
}
#endif
