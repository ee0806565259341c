// Rotates that LLVM misses, and their fusion with xor.

// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.
// RUN: %compile | %{expect} -DW=w --check-prefixes=CHECK,RV64
// RUN: %compile -mtune=cx-1w | %{expect} -DW=w --check-prefixes=CHECK,RV64
// RUN: %compile %rv32 | %{expect} -DW=

#include "Inputs/common.h"

// CHECK-LABEL: rotate_then_xor:
// CHECK: cx.rolx[[W]] {{.*}}, 7{{$}}
// CHECK-NEXT: ret
u32 rotate_then_xor(u32 a, u32 b) { return ROL(a, 7) ^ b; }

// CHECK-LABEL: xor_then_rotate:
// CHECK: cx.xrol[[W]] {{.*}}, 16{{$}}
// CHECK-NEXT: ret
u32 xor_then_rotate(u32 a, u32 b) { return ROL(a ^ b, 16); }

// CHECK-LABEL: whole_register:
// RV64: cx.xrol {{.*}}, 40{{$}}
u64 whole_register(u64 a, u64 b) { return (a ^ b) >> 24 | (a ^ b) << 40; }

// CHECK-LABEL: both_orders:
// CHECK-COUNT-1: cx.{{xrol|rolx}}
u32 both_orders(u32 a, u32 b, u32 c) { return ROL(a ^ b, 3) ^ c; }

// CHECK-LABEL: sigma:
// CHECK-COUNT-2: cx.{{rolx|xrol}}
u32 sigma(u32 a) { return ROL(a, 30) ^ ROL(a, 19) ^ ROL(a, 10); }

// CHECK-LABEL: funnel_shift:
u32 funnel_shift(u32 a, u32 b, u32 c) { return (a << 7 | b >> 25) ^ c; }

// CHECK-LABEL: halves_along_a_chain:
// CHECK: cx.rolx[[W]] {{.*}}, 5{{$}}
// CHECK-NEXT: ret
u32 halves_along_a_chain(u32 a, u32 b) { return a << 5 ^ b ^ a >> 27; }

// CHECK-LABEL: halves_do_not_meet:
u32 halves_do_not_meet(u32 a, u32 b) { return a << 5 ^ b ^ a >> 26; }

// CHECK-LABEL: arithmetic_shift:
u32 arithmetic_shift(u32 a, u32 b) { return a << 5 ^ b ^ (int)a >> 27; }

// CHECK-LABEL: after_a_multiply:
// CHECK: {{mulw?[[:space:]]}}
// CHECK-NEXT: cx.rolx[[W]] {{.*}}, 7{{$}}
u32 after_a_multiply(u32 a, u32 b) {
  a *= 0x54655307;
  return (a << 7 | a >> 25) ^ b;
}

// CHECK-LABEL: word_in_a_register:
// CHECK: rori[[W]] {{.*}}, 31{{$}}
u32 word_in_a_register(u64 x) { return (x << 1 | (x >> 31 & 1)) & 0xffffffff; }

// CHECK-LABEL: upper_half_leaks_in:
// CHECK-NOT: roriw
u32 upper_half_leaks_in(u64 x) { return (x << 1 | x >> 31) & 0xffffffff; }

// CHECK-LABEL: sixteen_bits:
// CHECK-NOT: rori
u32 sixteen_bits(u32 x) { return ((x & 0xffff) >> 11 | x << 5) & 0xffff; }

// CHECK-LABEL: twenty_eight_bits:
// CHECK-NOT: rori
u32 twenty_eight_bits(u32 x) { return (x >> 2 | x << 26) & 0xfffffff; }

// CHECK-LABEL: variable_by_add:
// CHECK: rol[[W]] {{.*}}
// CHECK-NEXT: ret
u32 variable_by_add(u32 x, u32 n) { return (x << n) + (x >> (32 - n)); }

// CHECK-LABEL: count_may_be_zero:
// CHECK-NOT: {{ro[lr]}}
// CHECK: ret
u32 count_may_be_zero(u32 x, u32 n) { return x << (n & 31) ^ x >> (-n & 31); }

// CHECK-LABEL: counts_do_not_meet:
// CHECK-NOT: {{ro[lr]}}
// CHECK: ret
u32 counts_do_not_meet(u32 x, u32 n) { return x << n | x >> (31 - n); }
