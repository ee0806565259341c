// Integer products of factors with holes become clmul, if no carry can cross.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mllvm -verify-machineinstrs -S -o - %s
// DEFINE: %{rv64} = %{cc} -march=rv64gc_zbkb_zbkc
// RUN: %{rv64} | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: %{rv64} -O1 | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: %{rv64} -Os -mcrypto-ext | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: %{cc} %rv32 -march=rv32imc_zbkb_zbkc | FileCheck %s
// RUN: %{rv64} -Rpass-missed=xcrypt-clmul -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK

// REMARK: carry-less multiplication left alone: a carry may cross a hole

#include "Inputs/common.h"

#define M(i) (0x1111111111111111ull << (i) % 4)
#define PART(T, i, k) (T)((T)(x & M(i)) * (T)(y & M(4 + (k) - (i))))
#define LANE(T, k)                                                             \
  ((PART(T, 0, k) ^ PART(T, 1, k) ^ PART(T, 2, k) ^ PART(T, 3, k)) & (T)M(k))
#define PRODUCT(T) (LANE(T, 0) | LANE(T, 1) | LANE(T, 2) | LANE(T, 3))

// A column may hold 16 ones, but only the last, whose carry is lost.
// CHECK-LABEL: low_half:
// CHECK-NOT: {{	mul}}
// RV64: clmul a0, a{{[01]}}, a{{[01]$}}
// RV64-NEXT: ret
u64 low_half(u64 x, u64 y) { return PRODUCT(u64); }

// CHECK-LABEL: whole:
// CHECK-NOT: {{	mul}}
// CHECK: clmul
// CHECK-NOT: {{	mul}}
// CHECK: ret
u64 whole(u32 x, u32 y) { return PRODUCT(u64); }

// CHECK-LABEL: constant_factor:
// CHECK-NOT: {{	mul}}
// CHECK: clmul
// CHECK-NOT: {{	mul}}
// CHECK: ret
u64 constant_factor(u32 x) {
  const u32 y = 0xdeadbeef;
  return PRODUCT(u64);
}

// Three bits hold a count of up to 7, and these columns have up to 11 ones.
// CHECK-LABEL: too_few_holes:
// CHECK-NOT: clmul
// CHECK: ret
#undef M
#define M(i) (0x9249249249249249ull << (i) % 3)
#define THIRD(k)                                                               \
  ((PART(u64, 0, (k) + 2) ^ PART(u64, 1, (k) + 2) ^ PART(u64, 2, (k) + 2)) &   \
   M(k))
u64 too_few_holes(u32 x, u32 y) { return THIRD(0) | THIRD(1) | THIRD(2); }

// CHECK-LABEL: enough_holes:
// CHECK-NOT: {{	mul}}
// CHECK: clmul
// CHECK-NOT: {{	mul}}
// CHECK: ret
u64 enough_holes(u16 x, u16 y) { return THIRD(0) | THIRD(1) | THIRD(2); }

// CHECK-LABEL: carries_are_kept:
// CHECK-NOT: clmul
// CHECK: ret
u64 carries_are_kept(u16 x, u16 y) {
  return PART(u64, 0, 2) ^ PART(u64, 1, 2) ^ PART(u64, 2, 2);
}
