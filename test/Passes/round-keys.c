// Round keys are moved off the critical path, and loaded two at a time.

// DEFINE: %{after} = %compile -mno-scalar-strict-align -emit-llvm \
// DEFINE:   -fno-discard-value-names
// DEFINE: %{carry} = opt -S -passes='xcrypt-lookup,function(xcrypt-carry-keys)'
// DEFINE: %{pair} = opt -S -passes='xcrypt-lookup,function(xcrypt-pair-keys)'
// RUN: %{after} -mtune=cx-4w | %{carry} | FileCheck %s --check-prefix=CARRY
// RUN: %{after} -mtune=cx-1w | %{carry} | FileCheck %s --check-prefix=NONE
// RUN: %{after} | %{pair} | FileCheck %s --check-prefix=PAIR
// RUN: %{after} -mscalar-strict-align | %{pair} \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE-NOT: {{freeze|load i64}}

#include "Inputs/keyed.h"

// CARRY-LABEL: @carried(
// CARRY: [[KEY:%.*]] = freeze
// CARRY-COUNT-2: xor i32 {{.*}}, [[KEY]]
u32 carried(const u32 (*s)[256], const u32 *k, u32 a, u32 b) {
  u32 x = a ^ b, u = x ^ *k;
  return F(s, u) + x;
}

// CARRY-LABEL: @key_may_change(
// CARRY-NOT: freeze
u32 key_may_change(const u32 (*s)[256], const u32 *k, u32 a, u32 b, u32 *out) {
  u32 x = *out = a ^ b, u = x ^ *k;
  return F(s, u) + x;
}

// PAIR-LABEL: @paired(
// PAIR: load i64
// PAIR: @llvm.xcrypt.rolx.i64({{.*}}, i32 32)
u32 paired(const u32 *t, const u32 *k, u32 a, u32 b) {
  return t[BYTE(a ^ k[0], 1)] + t[BYTE(b ^ k[1], 1)];
}

// PAIR-LABEL: @not_adjacent(
// PAIR-NOT: load i64
u32 not_adjacent(const u32 *t, const u32 *k, u32 a, u32 b) {
  return t[BYTE(a ^ k[0], 1)] + t[BYTE(b ^ k[2], 1)];
}

u32 store_between(const u32 *t, const u32 *k, u32 a, u32 b, u32 *out) {
  *out = t[BYTE(a ^ k[0], 1)];
  return t[BYTE(b ^ k[1], 1)];
}

u32 store_between_downwards(const u32 *t, const u32 *k, u32 a, u32 b,
                            u32 *out) {
  *out = t[BYTE(b ^ k[1], 1)];
  return t[BYTE(a ^ k[0], 1)];
}

u32 volatile_keys(const u32 *t, const volatile u32 *k, u32 a, u32 b) {
  return t[BYTE(a ^ k[0], 1)] + t[BYTE(b ^ k[1], 1)];
}
