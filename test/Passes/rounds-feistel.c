// On RV64 a half of a Feistel network is kept with each index in a byte of its
// own, and a round is one cx.ptlux.

// DEFINE: %{cc} = %compile -mcrypto-ext -mno-scalar-strict-align
// RUN: %{cc} -mtune=cx-1w | FileCheck %s
// RUN: %{cc} -mtune=cx-4w -Rpass=xcrypt-carry-keys -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EARLY
// RUN: %{cc} -emit-llvm | opt -passes='print<xcrypt-feistel>' -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PRINT

// EARLY: remark: key added a round early

// PRINT-LABEL: Rounds in 'six_bits':
// PRINT: s0.7 is the index
// PRINT-NEXT: s1.0 is the index
// PRINT: Round from s0 to s1:
// PRINT: Round from s1 to s2:

#include "Inputs/common.h"

static const u32 SP[8][64] = {{E64(0)},   {E64(64)},  {E64(128)}, {E64(192)},
                              {E64(256)}, {E64(320)}, {E64(384)}, {E64(448)}};

#define BOXES(first, x, shift)                                                 \
  (SP[first][(x) >> (shift) & 63] ^                                            \
   SP[(first) + 1][(x) >> ((shift) + 8) & 63] ^                                \
   SP[(first) + 2][(x) >> ((shift) + 16) & 63] ^                               \
   SP[(first) + 3][(x) >> ((shift) + 24) & 63])

#define NETWORK(name, join, shift)                                             \
  void name(u32 *restrict block, const u32 *k) {                               \
    u32 l = block[0], r = block[1];                                            \
    _Pragma("unroll") for (int i = 0; i < 16; i += 2) {                        \
      u32 even = r ^ k[i], odd = ROL(r, 28) ^ k[i + 1];                        \
      u32 next = l join(BOXES(0, even, shift) ^ BOXES(4, odd, shift));         \
      l = r, r = next;                                                         \
    }                                                                          \
    block[0] = l, block[1] = r;                                                \
  }

// CHECK-LABEL: {{^}}six_bits:
// CHECK-COUNT-2: cx.ptlux {{.*}}, 255
// CHECK-NEXT: ld
// CHECK-NEXT: xor
// CHECK-NEXT: cx.ptlux {{.*}}, 255
// CHECK: six_bits.memory
NETWORK(six_bits, ^, 0)

// CHECK-LABEL: {{^}}upper_bits:
// CHECK-COUNT-2: cx.ptlux {{.*}}, 255
// CHECK-NEXT: ld
// CHECK-NEXT: xor
// CHECK-NEXT: cx.ptlux {{.*}}, 255
// CHECK: upper_bits.memory
NETWORK(upper_bits, ^, 2)

// An addition does not commute with the expansion.
// CHECK-LABEL: {{^}}added:
// CHECK-NOT: added.memory
NETWORK(added, +, 0)
