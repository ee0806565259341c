// A shift register is described by its matrix, so a loop and its steps print
// alike.

// DEFINE: %{print} = %opt -passes='print<xcrypt-remainders>' -disable-output 2>&1
// DEFINE: %{ir} = clang -fno-discard-value-names -S -emit-llvm -o - %s \
// DEFINE:   -mllvm -disable-loop-idiom-hashrecognize
// RUN: %{ir} -O1 | %{print} | FileCheck %s
// RUN: %{ir} -O2 | %{print} | FileCheck %s

#include "Inputs/common.h"

// CHECK-LABEL: Remainders in 'right':
// CHECK-NEXT: = 8 steps right by 0xa001 from bit 0, of %crc{{$}}
u16 right(u16 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc & 1 ? crc >> 1 ^ 0xa001 : crc >> 1;
  return crc;
}

// A polynomial that is not a column, since the last steps take no data.
// CHECK-LABEL: Remainders in 'left':
// CHECK-NEXT: = 16 steps left by 0x4c11db7 from bit 31, of %byte{{$}}
u32 left(u8 byte) {
  u32 crc = (u32)byte << 24;
  for (int i = 0; i < 16; i++)
    crc = crc << 1 ^ (crc >> 31) * 0x04c11db7;
  return crc;
}

// CHECK-LABEL: Remainders in 'two_polynomials':
// CHECK-NOT: steps
u32 two_polynomials(u32 crc) {
  for (int i = 0; i < 8; i++)
    crc = crc >> 1 ^ (crc & 1) * (i & 1 ? 0x82f63b79 : 0xedb88321);
  return crc;
}
