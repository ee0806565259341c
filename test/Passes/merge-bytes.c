// RUN: %compile -mno-scalar-strict-align | FileCheck %s \
// RUN:   --check-prefixes=CHECK,ANY
// RUN: %compile | FileCheck %s --check-prefixes=CHECK,STRICT

#include "Inputs/common.h"

// CHECK-LABEL: little_endian:
// ANY-NOT: lb
// ANY: lw
// STRICT-COUNT-4: lb
// STRICT: packw
u32 little_endian(const u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24;
}

// CHECK-LABEL: big_endian:
// ANY-NOT: lb
// ANY: rev8
u32 big_endian(const u8 *p) {
  return (u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

// CHECK-LABEL: rotated:
// ANY: lw
// ANY: roriw {{.*}}, 8{{$}}
u32 rotated(const u8 *p) {
  return p[1] | p[2] << 8 | p[3] << 16 | (u32)p[0] << 24;
}

// CHECK-LABEL: gap:
// CHECK-NOT: lw
u32 gap(const u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[4] << 24; }

// CHECK-LABEL: volatile_bytes:
// CHECK-COUNT-4: lb
u32 volatile_bytes(const volatile u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24;
}

// CHECK-LABEL: store_between:
// CHECK-NOT: lw
u32 store_between(const u8 *p, u8 *out) {
  u32 low = p[0] | p[1] << 8;
  *out = 1;
  return low | p[2] << 16 | (u32)p[3] << 24;
}

// CHECK-LABEL: disjoint_blocks:
// ANY-NOT: sb
// ANY: sd
// STRICT-COUNT-8: sb
void disjoint_blocks(u8 *restrict a, const u8 *restrict b) {
  for (int i = 0; i < 8; i++)
    a[i] ^= b[i];
}

// CHECK-LABEL: overlapping_blocks:
// CHECK-COUNT-8: sb
void overlapping_blocks(u8 *a) {
  for (int i = 0; i < 8; i++)
    a[i + 1] ^= a[i];
}
