// What follows a loop that is deleted may use its result, and nothing else of
// it.

// RUN: clang -O2 -mcrypto-ext -march=rv64gc_zbkc -S -emit-llvm -o - %s \
// RUN:     -fno-discard-value-names -fno-unroll-loops \
// RUN:   | opt -passes='print<xcrypt-clmul>' -disable-output 2>&1 | FileCheck %s

#include "Inputs/common.h"

// CHECK-LABEL: 'two_loops'
// CHECK-NEXT: %[[FIRST:.*]] = clmul(%a, %b){{$}}
// CHECK-NEXT: = clmul(%[[FIRST]], 0x1) ^ clmul(%c, %d){{$}}
u64 two_loops(u64 a, u64 b, u64 c, u64 d) {
  u64 r = 0;
  for (int i = 0; i < 64; i++, a <<= 1, b >>= 1)
    r ^= a & -(b & 1);
  for (int i = 0; i < 64; i++, c <<= 1, d >>= 1)
    r ^= c & -(d & 1);
  return r;
}

// CHECK-LABEL: 'loop_then_unrolled'
// CHECK-NEXT: %[[FIRST:.*]] = clmul(%a, %b){{$}}
// CHECK-NEXT: = clmul(%c, %d & 0xFF) ^ clmul(%[[FIRST]], 0x1){{$}}
u64 loop_then_unrolled(u64 a, u64 b, u64 c, u64 d) {
  u64 r = 0;
  for (int i = 0; i < 64; i++, a <<= 1, b >>= 1)
    r ^= a & -(b & 1);
#pragma clang loop unroll(full)
  for (int i = 0; i < 8; i++)
    r ^= c << i & -(d >> i & 1);
  return r;
}
