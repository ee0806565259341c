// The bit loops of CRCs become two carry-less products, rolled or unrolled.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mllvm -verify-machineinstrs -S -o - %s
// DEFINE: %{rv64} = %{cc} -march=rv64gc_zbkb_zbkc
// DEFINE: %{wide} = --check-prefixes=CHECK,RV64
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{	(clmul|beq|bne|blt|bge)}}'
// RUN: %{rv64} | %{check} %{wide}
// RUN: %{rv64} -O1 | %{check} %{wide}
// RUN: %{rv64} -O3 -mcrypto-ext | %{check} %{wide}
// RUN: %{rv64} -Os -g | %{check} %{wide}
// RUN: %{cc} %rv32 -march=rv32imc_zbkb_zbkc | %{check} --check-prefixes=CHECK,RV32
// RUN: %{rv64} -O1 -DMISS | FileCheck %s --check-prefix=MISS
// RUN: %{rv64} -DMISS | FileCheck %s --check-prefix=MISS
// RUN: %{rv64} -Rpass=xcrypt-remainders -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %{cc} -march=rv64gc -Rpass-missed=xcrypt-remainders 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not='{{	clmul}}'

// REMARK: polynomial remainder selected as clmul
// OFF: polynomial remainder left alone: the Zbkc extension is not enabled

#include "Inputs/common.h"

#ifndef MISS
// CHECK-LABEL: reflected:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 reflected(u32 crc, u8 next) {
  crc ^= next;
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}

// The optimiser takes some of these tests from earlier steps.
// CHECK-LABEL: masked_word:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 masked_word(u32 crc, u32 next) {
  crc ^= next;
  for (int i = 0; i < 32; i++)
    crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
  return ~crc;
}

// CHECK-LABEL: table_of_two:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 table_of_two(u32 crc) {
  static const u32 feedback[2] = {0, 0xedb88320};
  for (int i = 0; i < 8; i++)
    crc = crc >> 1 ^ feedback[crc & 1];
  return crc;
}

// CHECK-LABEL: from_the_top:
// CHECK-COUNT-2: clmul
// CHECK: ret
u16 from_the_top(u16 crc, u8 next) {
  crc ^= next << 8;
  for (int i = 0; i < 8; i++)
    if (crc & 0x8000)
      crc = crc << 1 ^ 0x1021;
    else
      crc <<= 1;
  return crc;
}

// What is shifted out stays in the variable until the end.
// CHECK-LABEL: in_a_wide_variable:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 in_a_wide_variable(u32 crc, u8 next) {
  crc ^= next << 16;
  for (int i = 0; i < 8; i++)
    crc = crc << 1 ^ (crc >> 23 & 1) * 0x864cfb;
  return crc & 0xffffff;
}

// CHECK-LABEL: returns_what_is_shifted_out:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 returns_what_is_shifted_out(u32 crc, u8 next) {
  crc ^= next << 8;
  for (int i = 0; i < 8; i++)
    crc = crc & 0x8000 ? crc << 1 ^ 0x8bb7 : crc << 1;
  return crc;
}

// No bit that is fed back reaches the tap again.
// CHECK-LABEL: sparse_polynomial:
// CHECK: clmul
// CHECK: ret
u32 sparse_polynomial(u32 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? crc >> 1 ^ 0xf5000000 : crc >> 1;
  return crc;
}

// CHECK-LABEL: bit_by_bit:
// CHECK-COUNT-2: clmul
// CHECK: ret
u16 bit_by_bit(u16 crc, u8 next) {
  for (int i = 0; i < 8; i++, next >>= 1)
    if ((next & 1) != (crc & 1))
      crc = (crc ^ 0x4002) >> 1 | 0x8000;
    else
      crc >>= 1;
  return crc;
}

// CHECK-LABEL: data_in_the_other_order:
// CHECK: brev8
// CHECK-COUNT-2: clmul
// CHECK: ret
u8 data_in_the_other_order(u8 crc, u16 next) {
  for (int i = 0; i < 16; i++)
    crc = crc << 1 ^ ((crc >> 7 ^ next >> i) & 1 ? 0x31 : 0);
  return crc;
}

// CHECK-LABEL: data_shifted_in:
// CHECK-COUNT-2: clmul
// CHECK: ret
u32 data_shifted_in(u32 crc, u8 next) {
  for (int i = 7; i >= 0; i--)
    crc = (crc << 1 | (next >> i & 1)) ^ ((int)crc >> 31 & 0x04c11db7);
  return crc;
}

// CHECK-LABEL: long_register:
// RV64-COUNT-2: clmul
// RV32-COUNT-4: clmul
// CHECK: ret
u64 long_register(u64 crc, u8 next) {
  crc ^= next;
  for (int i = 0; i < 8; i++)
    crc = crc >> 1 ^ (crc & 1) * 0xc96c5795d7870f42;
  return crc;
}
#else
// MISS-NOT: clmul

u32 polynomial_varies(u32 crc, u32 polynomial) {
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? crc >> 1 ^ polynomial : crc >> 1;
  return crc;
}

u32 writable[2] = {0, 0xedb88320};
u32 table_may_change(u32 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc >> 1 ^ writable[crc & 1];
  return crc;
}

u32 added_not_xored(u32 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? (crc >> 1) + 0x82f63b78 : crc >> 1;
  return crc;
}

u32 tests_two_bits(u32 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc & 3 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}

u32 length_varies(u32 crc, int bits) {
  for (int i = 0; i < bits; i++)
    crc = crc & 1 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}

u32 ends_early(u32 crc) {
  for (int i = 0; i < 64 && crc != 5; i++)
    crc = crc & 1 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  return crc;
}
#endif
