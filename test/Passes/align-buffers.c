// Under strict alignment a cipher tests its buffers once, and moves whole
// words.

// DEFINE: %{cc} = %compile -mcrypto-ext -fno-unroll-loops
// RUN: %{cc} | FileCheck %s
// RUN: %{cc} %rv32 | FileCheck %s

// DEFINE: %{remarks} = -Rpass=xcrypt-align -o /dev/null 2>&1
// RUN: %{cc} -mno-scalar-strict-align %{remarks} | count 0
// RUN: %{cc} -Os %{remarks} | count 0

#include "Inputs/common.h"

extern const u32 S[256];

static inline u32 load(const u8 *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24;
}

static inline void store(u8 *p, u32 x) {
  p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24;
}

#define BLOCKS(name, step, cipher)                                             \
  void name(const u8 *in, u8 *out, unsigned long blocks, u32 x) {              \
    for (; blocks; blocks--, in += (step), out += (step))                      \
      store(out, x = (cipher));                                                \
  }

// CHECK-LABEL: {{^}}words:
// CHECK: andi {{.*}}, 3
// CHECK-DAG: lw
// CHECK-DAG: sw
// CHECK-DAG: lbu
// CHECK-DAG: sb
// CHECK: .size words
BLOCKS(words, 4, S[BYTE(x, 1)] + load(in))

// Only every fourth block would be aligned.
// CHECK-LABEL: {{^}}odd_step:
// CHECK-NOT: {{[ls]w}} {{.*}}(a
// CHECK: .size odd_step
BLOCKS(odd_step, 5, S[BYTE(x, 1)] + load(in))

// Code with no cipher instruction is not copied.
// CHECK-LABEL: {{^}}no_cipher:
// CHECK-NOT: {{andi|[ls]w}}
// CHECK: .size no_cipher
BLOCKS(no_cipher, 4, x + load(in))

// The words start at the lowest byte, wherever that is.
// CHECK-LABEL: {{^}}one_block:
// CHECK: addi {{.*}}, 1
// CHECK: andi {{.*}}, {{3|7}}
// CHECK: {{lwu?}} {{.*}}, 1(a0)
// CHECK: .size one_block
u32 one_block(const u8 *in) { return S[BYTE(load(in + 1) + load(in + 5), 3)]; }

// The low bits of a secret index are hidden in the cache line, and stay so.
// CHECK-LABEL: {{^}}secret_offset:
// CHECK-NOT: {{beqz|bnez}}
// CHECK: .size secret_offset
u32 secret_offset(const u8 *window, u32 secret) {
  const u8 *in = window + (secret & 255);
  return S[BYTE(load(in + 1) + load(in + 5), 3)];
}
