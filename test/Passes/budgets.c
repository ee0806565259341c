// Past its budget an analysis gives up, and says so.

// RUN: %compile -mno-scalar-strict-align -Rpass-missed=xcrypt -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

#include "Inputs/common.h"

#define TEN(s) s s s s s s s s s s
#define SWAP(n, m) (t = (x ^ x >> (n)) & (m), x ^= t ^ t << (n), x = ROL(x, 3))

u32 few_swaps(u32 x) {
  u32 t;
  TEN(SWAP(1, 0x15151515); SWAP(4, 0x03050609);)
  return x;
}

// CHECK: [[#@LINE+2]]:{{.*}} remark: modular multiplication left alone: it is not provably a product modulo 65537 within 128 operations
u16 long_proof(u16 a, u16 b) {
  u32 p = (u32)a * b, lo = p & 0xffff, hi = p >> 16, sum = a + b;
  TEN(TEN(sum = (sum ^ a) + b;))
  return p ? lo - hi + (lo < hi) : 1 - sum;
}

// CHECK: [[#@LINE+3]]:{{.*}} remark: bit permutation followed only in part: the analysis stops after 400 operations
u32 many_swaps(u32 x) {
  u32 t;
  TEN(TEN(SWAP(1, 0x15151515);))
  return x;
}

// CHECK: [[#@LINE+4]]:{{.*}} remark: bytes left apart: their accesses are not all within 96 operations
u32 far_apart(const u8 *p, volatile u32 *noise) {
  u32 low = p[0] | p[1] << 8;
  TEN(TEN((void)*noise;))
  return low | p[2] << 16 | (u32)p[3] << 24;
}
