// RUN: %compile | FileCheck %s --implicit-check-not=cx.mulmod
// RUN: %compile -o /dev/null -Rpass-missed=xcrypt-mulmod \
// RUN:   -Rpass=xcrypt-mulmod -Xclang -verify

#include "Inputs/common.h"

#define REDUCE(p) (((p) & 0xffff) - ((p) >> 16) + (((p) & 0xffff) < (p) >> 16))

// CHECK-LABEL: zero_is_zero:
u16 zero_is_zero(u16 a, u16 b) {
  // expected-remark@+1 {{not provably a product modulo 65537}}
  u32 p = (u32)a * b;
  return REDUCE(p);
}

// CHECK-LABEL: one_zero_unmapped:
u16 one_zero_unmapped(u16 a, u16 b) {
  // expected-remark@+1 {{not provably}}
  return (u64)(a ? a : 65536) * b % 65537;
}

// CHECK-LABEL: product_wraps:
u16 product_wraps(u16 a, u16 b) {
  // expected-remark@+1 {{not provably}}
  return (a ? a : 65536u) * (b ? b : 65536u) % 65537;
}

// CHECK-LABEL: wrong_for_one_product:
u16 wrong_for_one_product(u16 a, u16 b) {
  // expected-remark@+1 {{not provably}}
  u32 p = (u32)a * b;
  return p > 1 ? REDUCE(p) : 1 - a - b;
}

// CHECK-LABEL: upper_bits_used:
u32 upper_bits_used(u16 a, u16 b) {
  // expected-remark@+1 {{bits above 15 of the result are used; mask it}}
  u32 p = (u32)a * b;
  return p ? REDUCE(p) : 1 - a - b;
}

// CHECK-LABEL: two_wide_operands:
u16 two_wide_operands(u32 a, u32 b) {
  // expected-remark@+1 {{an operand may have bits above 15}}
  u32 p = a * b;
  return p ? REDUCE(p) : 1 - a - b;
}

// The original stays for a key that has more bits.
// CHECK-LABEL: wide_key:
// CHECK-DAG: cx.mulmod
// CHECK-DAG: {{[[:space:]]mulw?[[:space:]]}}
u16 wide_key(u16 a, const u32 *key) {
  // expected-remark@+1 {{cx.mulmod, behind a check that the key has 16 bits}}
  u32 p = a * *key;
  return p ? REDUCE(p) : 1 - a - *key;
}
