// Shift-and-xor multiplications become clmul and clmulh.

// DEFINE: %{cc} = %compile -march=rv64gc_zbkc
// RUN: %{cc} | FileCheck %s --implicit-check-not=clmul
// RUN: %{cc} -Oz -mno-outline | FileCheck %s --check-prefix=ANY
// RUN: %{cc} -O3 -g | FileCheck %s --check-prefix=ANY
// RUN: %compile %rv32 -march=rv32imc_zbkc | FileCheck %s --check-prefix=RV32
// RUN: %compile -Rpass-missed=xcrypt-clmul 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not='{{	clmul}}'

// OFF: carry-less multiplication left alone: the Zbkc extension is not enabled

#include "Inputs/common.h"

// CHECK-LABEL: low_half:
// CHECK: clmul a0, a{{[01]}}, a{{[01]$}}
// CHECK-NEXT: ret
// ANY-LABEL: low_half:
// ANY: clmul a0
// RV32-LABEL: low_half:
// RV32-COUNT-4: clmul
// RV32-NOT: clmul
// RV32: ret
u64 low_half(u64 a, u64 b) {
  u64 r = 0;
  for (int i = 0; i < 64; i++)
    if (b >> i & 1)
      r ^= a << i;
  return r;
}

// The first trip is outside the loop.
// CHECK-LABEL: both_halves:
// CHECK-NOT: {{b(eq|ne)}}
// CHECK-DAG: clmul a
// CHECK-DAG: clmulh a
// CHECK-NOT: {{b(eq|ne)|and}}
// CHECK: ret
// ANY-LABEL: both_halves:
// ANY: clmulh
void both_halves(u64 *r, u64 a, u64 b) {
  u64 lo = a & -(b & 1), hi = 0;
  for (int i = 1; i < 64; i++) {
    u64 mask = -(b >> i & 1);
    lo ^= a << i & mask;
    hi ^= a >> (64 - i) & mask;
  }
  r[0] = lo, r[1] = hi;
}

// CHECK-LABEL: branchy:
// CHECK-DAG: clmul a
// CHECK-DAG: clmulh a
// ANY-LABEL: branchy:
// ANY: clmulh
void branchy(u64 *r, u64 a, u64 b) {
  u64 lo = 0, hi = 0;
  for (int i = 0; i < 64; i++) {
    if (b & (u64)1 << i) {
      lo ^= a << i;
      if (i)
        hi ^= a >> (64 - i);
    }
  }
  r[0] = lo, r[1] = hi;
}

// CHECK-LABEL: from_the_top:
// CHECK-DAG: clmul a
// CHECK-DAG: clmulh a
// ANY-LABEL: from_the_top:
// ANY: clmulh
void from_the_top(u64 *r, u64 a, u64 b) {
  u64 lo = 0, hi = 0;
  for (int i = 0; i < 64; i++, b <<= 1) {
    hi = hi << 1 | lo >> 63;
    lo = lo << 1 ^ (b >> 63) * a;
  }
  r[0] = lo, r[1] = hi;
}

// CHECK-LABEL: until_zero:
// CHECK: clmul a
// ANY-LABEL: until_zero:
// ANY: clmul a
u64 until_zero(u64 sum, u64 a, u64 b) {
  for (; b; b >>= 1, a <<= 1)
    sum ^= b & 1 ? a : 0;
  return sum;
}

// CHECK-LABEL: widening:
// CHECK: clmul a
// ANY-LABEL: widening:
// ANY: clmul a
// RV32-LABEL: widening:
// RV32-DAG: clmul a
// RV32-DAG: clmulh a
u64 widening(u32 a, u32 b) {
  u64 r = 0;
  for (int i = 0; i < 32; i++)
    r ^= (u64)a * (b & 1u << i);
  return r;
}

// CHECK-LABEL: unrolled:
// CHECK: clmul a
// CHECK-NOT: xor
// CHECK: ret
u16 unrolled(u8 a, u8 b) {
#define STEP(i) (b >> (i) & 1 ? a << (i) : 0)
  return STEP(0) ^ STEP(1) ^ STEP(2) ^ STEP(3) ^ STEP(4) ^ STEP(5) ^ STEP(6) ^
         STEP(7);
}

// CHECK-LABEL: square:
// CHECK: clmul a0, a0, a0
u64 square(u64 a) { return low_half(a, a); }

// CHECK-LABEL: by_a_constant:
// CHECK: clmul a
u64 by_a_constant(u64 b) { return low_half(0x1db710641, b); }

// Near misses.

// CHECK-LABEL: with_carries:
u64 with_carries(u64 a, u64 b) {
  u64 r = 0;
  for (int i = 0; i < 64; i++)
    if (b >> i & 1)
      r += a << i;
  return r;
}

// CHECK-LABEL: wrong_way:
u64 wrong_way(u64 a, u64 b) {
  u64 r = 0;
  for (int i = 0; i < 64; i++, a = a >> 1)
    r ^= b >> i & 1 ? a : 0;
  return r;
}

// CHECK-LABEL: any_count:
u64 any_count(u64 a, u64 b, int n) {
  u64 r = 0;
  for (int i = 0; i < n; i++, b >>= 1, a <<= 1)
    r ^= b & 1 ? a : 0;
  return r;
}

// The trips that it skips would have added something.
// CHECK-LABEL: stops_too_soon:
u64 stops_too_soon(u64 a, u64 b, u64 c) {
  u64 r = 0;
  for (; c; c >>= 1, b >>= 1, a <<= 1)
    r ^= b & 1 ? a : 0;
  return r;
}

// CHECK-LABEL: storing:
u64 storing(u64 a, u64 b, volatile u64 *trace) {
  u64 r = 0;
  for (int i = 0; i < 64; i++)
    *trace = r ^= b >> i & 1 ? a << i : 0;
  return r;
}

// CHECK-LABEL: reducing:
u64 reducing(u64 a, u64 b) {
  u64 r = 0;
  for (int i = 0; i < 64; i++, a = a << 1 ^ (a >> 63) * 0x1b)
    r ^= b >> i & 1 ? a : 0;
  return r;
}
