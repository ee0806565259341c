// Each remark names the idiom and the table, and a miss says what to change.

// DEFINE: %{verify} = %compile -o /dev/null -Rpass=xcrypt -Rpass-missed=xcrypt
// RUN: %{verify} -Xclang -verify=expected,on
// RUN: %{verify} -Xclang -verify=expected,off -mcrypto-ext=none

// RUN: %compile -o /dev/null -foptimization-record-file=%t.yaml \
// RUN:   -foptimization-record-passes=xcrypt
// RUN: FileCheck %s < %t.yaml
// CHECK: Name: LookupSelected
// CHECK: Function: owned
// CHECK: Idiom: lookup
// CHECK: Table: Table
// CHECK: Instruction: cx.sbox{{$}}

#include "Inputs/common.h"

static const u32 Table[256] = {E256(1)};

u32 owned(u32 x) {
  // on-remark@+2 {{lookup in Table selected as cx.sbox}}
  // off-remark@+1 {{not enabled; add sbox to -mcrypto-ext=}}
  return Table[BYTE(x, 1)];
}

u32 unaligned(const u32 *t, u32 x) {
  // on-remark@+2 {{<argument 1> selected as cx.sboxa.w; a table aligned to}}
  // off-remark@+1 {{not enabled}}
  return t[BYTE(x, 1)];
}

u32 is_volatile(const volatile u32 *t, u32 x) {
  // on-remark@+2 {{volatile or atomic; read the table through a plain pointer}}
  // off-remark@+1 {{left as a load}}
  return t[BYTE(x, 1)];
}

u32 long_index(const u32 *t, u32 x) {
  // on-remark@+2 {{the index has 10 bits; split the table}}
  // off-remark@+1 {{left as a load}}
  return t[x >> 8 & 1023];
}

u32 rotate_xor(u32 a, u32 b) {
  // on-remark@+1 {{rotate-xor selected as cx.rolxw}}
  return ROL(a, 7) ^ b;
}

u32 rotate(u32 x, u32 n) {
  // expected-remark@+1 {{rotate selected as rol}}
  return (x << n) + (x >> (32 - n));
}

u32 not_a_rotate(u32 x, u32 n) {
  // expected-remark@+1 {{overlap when the count is 0; join them with |}}
  return x << (n & 31) ^ x >> (-n & 31);
}

u16 mulmod(u16 a, u16 b) {
  // on-remark@+2 {{modular multiplication selected as cx.mulmod}}
  // off-remark@+1 {{not enabled; add mulmod to -mcrypto-ext=}}
  return (u64)(a ? a : 65536) * (b ? b : 65536) % 65537;
}

u32 permutation(u32 x) {
  u32 y = 0;
  for (int i = 0; i < 8; i++)
    // on-remark@+2 {{bit permutation selected as cx.xbox}}
    // off-remark@+1 {{not enabled; add xbox to -mcrypto-ext=}}
    y |= (x >> (13 * i + 5) % 32 & 1) << i;
  return y;
}
