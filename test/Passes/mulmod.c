// Spellings of IDEA's multiplication. Each is one instruction and no branch.

// DEFINE: %{expect} = FileCheck %s \
// DEFINE:   --implicit-check-not='{{[[:space:]](mul|rem|b(eq|ne|lt|ge))}}'
// RUN: %compile | %{expect}
// RUN: %compile -O1 | %{expect}
// RUN: %compile -Oz -mno-outline | %{expect}
// RUN: %compile %rv32 | %{expect}

#include "Inputs/common.h"

// CHECK-LABEL: branch_on_the_product:
// CHECK: cx.mulmod
u16 branch_on_the_product(u16 a, u16 b) {
  u32 p = (u32)a * b;
  if (!p)
    return 1 - a - b;
  u16 lo = p, hi = p >> 16;
  return lo - hi + (lo < hi);
}

// CHECK-LABEL: branch_on_each_operand:
// CHECK: cx.mulmod
u16 branch_on_each_operand(u16 a, u16 b) {
  if (!a)
    return 1 - b;
  if (!b)
    return 1 - a;
  u32 p = (u32)a * b, lo = p & 0xffff, hi = p >> 16;
  return lo >= hi ? lo - hi : lo - hi + 65537;
}

// CHECK-LABEL: borrow_from_the_difference:
// CHECK: cx.mulmod
u32 borrow_from_the_difference(u32 a, u32 b) {
  a &= 0xffff;
  b &= 0xffff;
  u64 p = (u64)a * b, r;
  if (p) {
    r = (p & 0xffff) - (p >> 16);
    r -= r >> 16;
  } else {
    r = -(int)a - b + 1;
  }
  return r & 0xffff;
}

// CHECK-LABEL: signed_difference:
// CHECK: cx.mulmod
u16 signed_difference(u16 a, u16 b) {
  u32 p = (u32)a * b;
  int r = p ? (int)(p & 0xffff) - (int)(p >> 16) : 1 - a - b;
  return p && r < 0 ? r + 65537 : r;
}

// CHECK-LABEL: by_remainder:
// CHECK: cx.mulmod
u16 by_remainder(u16 a, u16 b) {
  return (u64)(a ? a : 65536) * (b ? b : 65536) % 65537;
}

// CHECK-LABEL: signed_remainder:
// CHECK: cx.mulmod
u16 signed_remainder(u16 a, u16 b) {
  long long x = a, y = b;
  if (!x)
    x = 65536;
  if (!y)
    y = 65536;
  long long r = x * y % 65537;
  return r == 65536 ? 0 : r;
}

// CHECK-LABEL: less_one:
// CHECK: cx.mulmod
u16 less_one(u16 a, u16 b) {
  u32 x = (u16)(a - 1), y = (u16)(b - 1), p = x * y + x + y;
  u32 lo = p & 0xffff, hi = p >> 16;
  return lo - hi + (lo < hi) + 1;
}

// CHECK-LABEL: zero_mapped_by_a_mask:
// CHECK: cx.mulmod
u16 zero_mapped_by_a_mask(u16 a, u16 b) {
  u64 x = ((a - 1) & 0xffff) + 1, y = ((b - 1) & 0xffff) + 1;
  return x * y % 65537;
}

// CHECK-LABEL: zero_mapped_by_or:
// CHECK: cx.mulmod
u16 zero_mapped_by_or(u16 a, u16 b) {
  u64 x = a | (a == 0) << 16, y = b | (b == 0) << 16;
  return x * y % 65537;
}

// CHECK-LABEL: masks:
// CHECK: cx.mulmod
u16 masks(u16 a, u16 b) {
  u32 p = (u32)a * b, lo = p & 0xffff, hi = p >> 16, zero = -(u32)(p == 0);
  return ((lo - hi + (lo < hi)) & ~zero) | ((1 - a - b) & zero);
}

// CHECK-LABEL: masks_without_comparisons:
// CHECK: cx.mulmod
u16 masks_without_comparisons(u16 a, u16 b) {
  u32 p = (u32)a * b, d = (p & 0xffff) - (p >> 16);
  u32 nonzero = -((p | -p) >> 31);
  return ((d + (d >> 31)) & nonzero) | ((1 - a - b) & ~nonzero);
}

// CHECK-LABEL: chained:
// CHECK-COUNT-2: cx.mulmod
u16 chained(u16 a, const u16 *k) {
  [[clang::always_inline]] return masks(masks(a, k[0]) + a, k[1]);
}
