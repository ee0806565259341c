// Wirings of bytes and nibbles, and layers of small S-boxes, become Zbkx.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mllvm -verify-machineinstrs -S -o - %s
// DEFINE: %{rv64} = %{cc} -march=rv64gc_zbkb_zbkx
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{	xperm}}'
// RUN: %{rv64} | %{check} --check-prefixes=CHECK,RV64
// RUN: %{rv64} -O1 | %{check} --check-prefixes=CHECK,RV64
// RUN: %{rv64} -Os -mcrypto-ext=burke | %{check} --check-prefixes=CHECK,RV64
// RUN: %{cc} %rv32 -march=rv32imc_zbkb_zbkx -O3 | %{check} --check-prefixes=CHECK,RV32
// RUN: %{rv64} -Rpass=xcrypt -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %{cc} -march=rv64gc -Rpass-missed=xcrypt-small 2>&1 | %{check} --check-prefix=OFF

// REMARK-DAG: bit permutation selected as xperm8
// REMARK-DAG: layer of small lookups selected as xperm4
// OFF: layer of small lookups left alone: the Zbkx extension is not enabled

#include "Inputs/common.h"

#define MOVE(bits, from, to)                                                   \
  ((x >> (bits) * (from) & (1 << (bits)) - 1) << (bits) * (to))

// CHECK-LABEL: bytes:
// RV64: xperm8
// RV32-COUNT-4: xperm8
// CHECK: ret
u64 bytes(u64 x) {
  return MOVE(8, 0, 3) | MOVE(8, 1, 6) | MOVE(8, 2, 0) | MOVE(8, 3, 7) |
         MOVE(8, 4, 1) | MOVE(8, 5, 4) | MOVE(8, 6, 2) | MOVE(8, 7, 5);
}

// CHECK-LABEL: nibbles:
// CHECK: xperm4
// CHECK: ret
u32 nibbles(u32 x) {
  return MOVE(4, 0, 3) | MOVE(4, 1, 6) | MOVE(4, 2, 0) | MOVE(4, 3, 7) |
         MOVE(4, 4, 1) | MOVE(4, 5, 4) | MOVE(4, 6, 2) | MOVE(4, 7, 5);
}

// CHECK-LABEL: fields_of_three_bits:
// CHECK: ret
u32 fields_of_three_bits(u32 x) {
  return MOVE(3, 0, 3) | MOVE(3, 1, 6) | MOVE(3, 2, 0) | MOVE(3, 3, 7) |
         MOVE(3, 4, 1);
}

// CHECK-LABEL: byte_swap:
// CHECK: rev8
// CHECK: ret
u32 byte_swap(u32 x) {
  return MOVE(8, 0, 3) | MOVE(8, 1, 2) | MOVE(8, 2, 1) | MOVE(8, 3, 0);
}

static const u8 box[16] = {9, 4, 10, 11, 13, 1,  8,  5,
                           6, 2, 0,  3,  12, 14, 15, 7};
#define LAYER(table)                                                           \
  u64 out = 0;                                                                 \
  for (int at = 0; at < 64; at += 4)                                           \
    out |= (u64)(table)[x >> at & 15] << at;                                   \
  return out

// CHECK-LABEL: layer:
// RV64: xperm4 a0, a{{.}}, a0
// RV64-NEXT: ret
// RV32-COUNT-4: xperm4
// RV32-NOT: {{lbu|srli|andi}}
// RV32: ret
u64 layer(u64 x) { LAYER(box); }

// CHECK-LABEL: from_the_top:
// RV64: xperm4
// RV32-COUNT-2: xperm4
// CHECK-NOT: {{lbu|bne|andi}}
// CHECK: ret
u32 from_the_top(u32 x) {
  static const u32 words[2][16] = {
      {1}, {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2}};
  u32 out = 0;
  for (int i = 0; i < 8; i++, x <<= 4)
    out = out << 4 | words[1][x >> 28];
  return out;
}

// CHECK-LABEL: one_entry_is_wide:
// CHECK: ret
static const u8 wide[16] = {9, 4, 10, 11, 13, 1,  8,  5,
                            6, 2, 0,  3,  12, 14, 15, 23};
u64 one_entry_is_wide(u64 x) { LAYER(wide); }

// CHECK-LABEL: table_may_change:
// CHECK: ret
u8 writable[16] = {9, 4, 10, 11, 13, 1, 8, 5, 6, 2, 0, 3, 12, 14, 15, 7};
u64 table_may_change(u64 x) { LAYER(writable); }

// CHECK-LABEL: table_may_be_replaced:
// CHECK: ret
__attribute__((weak))
const u8 weak[16] = {9, 4, 10, 11, 13, 1, 8, 5, 6, 2, 0, 3, 12, 14, 15, 7};
u64 table_may_be_replaced(u64 x) { LAYER(weak); }
