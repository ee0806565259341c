// What is computed from the bytes of one word is read from the on-chip tables.

// DEFINE: %{cc} = %compile -mcrypto-ext -mtune=cx-1w -Rpass=xcrypt-rounds -o /dev/null
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefixes=CHECK,CRC --implicit-check-not=remark:
// RUN: %{cc} %rv32 2>&1 | FileCheck %s --check-prefixes=CHECK,CRC --implicit-check-not=remark:
// RUN: %{cc} -march=rv64gc_zbkc 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %{cc} -mcrypto-ext=burke 2>&1 | count 0

#include "Inputs/common.h"

static const u8 nibble[16] = {9, 4, 10, 11, 13, 1,  8,  5,
                              6, 2, 0,  3,  12, 14, 15, 7};

#define LAYER(name, shift)                                                     \
  u32 name(u32 v, const u32 *key, int rounds) {                                \
    while (rounds-- > 0) {                                                     \
      u32 in = v + *key++;                                                     \
      v = 0;                                                                   \
      for (int at = 0; at < 28; at += 4)                                       \
        v |= (u32)nibble[in >> (at + (shift)) & 15] << at;                     \
      v = ROL(v, 11);                                                          \
    }                                                                          \
    return v;                                                                  \
  }

// CHECK: [[#@LINE+1]]:{{.*}} remark: function of one word selected as cx.ptlux
LAYER(nibbles, 0)

// Every other index lies across two bytes.
LAYER(straddling, 2)

#define STEP(c) c = (c) & 1 ? (c) >> 1 ^ 0x82f63b78 : (c) >> 1
#define EIGHT(s) s, s, s, s, s, s, s, s

// With Zbkc this needs no table.
// CRC: [[#@LINE+1]]:{{.*}} remark: function of one word selected as cx.ptlux
u32 crc(u32 c) { return EIGHT(STEP(c)), c; }

// A carry joins the bytes.
u32 with_carry(u32 c) { return EIGHT((STEP(c), c += 0x5555)), c; }

// So does a product of bits from two of them.
u32 with_product(u32 c) { return EIGHT((STEP(c), c &= ~(c >> 9))), c; }
