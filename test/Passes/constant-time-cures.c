// Source without a branch gives code without a leak.

// DEFINE: %{cc} = clang -Werror -mcrypto-ext-constant-time -S -o - %s \
// DEFINE:   -mllvm -verify-machineinstrs
// DEFINE: %{expect} = FileCheck %s \
// DEFINE:   --implicit-check-not='{{^[[:space:]](b(eq|ne|lt|ge)|div|rem|call|tail)}}'
// RUN: %{cc} -O1 -mcrypto-ext | %{expect}
// RUN: %{cc} -Oz -mcrypto-ext %rv32 | %{expect}
// RUN: %{cc} -O3 -fcrypto-idioms -mtune=sifive-7-series | %{expect}
// RUN: %{cc} -O2 -fcrypto-idioms %rv32 -march=rv32imc_zbb_zicond | %{expect}

#include "Inputs/common.h"

typedef unsigned _BitInt(128) u128;

u8 pick(u8 bit, u8 a, u8 b) {
  u32 mask = -(bit & 1);
  return (mask & a) | (~mask & b);
}
u32 pick_loaded(u32 bit, const u32 *a, const u32 *b) {
  u32 mask = -(bit & 1);
  return (mask & *a) | (~mask & *b);
}
u32 smaller(u32 a, u32 b) { return a < b ? a : b; }
long long larger(long long a, long long b) { return a < b ? b : a; }
u64 costly(u32 c, u32 d, u64 x, u64 y) {
  if (c)
    return d ? x * y + (x >> 7) * (y | 5) : (x ^ y) * (x + 3) * y;
  return y * y * y + x;
}
u64 loaded_for_one_arm(const u64 *p, u64 x, u64 y) {
  u64 a = p[0], b = p[1];
  return x & 1 ? a * b + y : y;
}
u32 trailing_zeros(u32 x) { return __builtin_ctz(x | 0x80000000u); }
u32 leading_zeros(u64 x) { return __builtin_clzll(x | 1); }
u64 wide_shift(u64 x, u32 n) { return x << (n & 63); }
void wider_shift(u128 *x, u8 n) { *x >>= n & 127; }
void wider_residue(u128 *x) { *x %= 1000003; }
int wide_less(u64 a, u64 b) { return a < b; }
u64 add_with_carry(u64 a, u64 b, u64 *carry) {
  *carry = a + b < a;
  return a + b;
}
u64 residue(u64 a) { return a % 1000003; }
long long signed_quotient(long long a) { return a / -7; }
// CHECK: rounded_quotient:
u32 rounded_quotient(u16 v) { return (2u * v + 1664) / 3329 & 1; }

// RUN: clang -Werror -Os -march=rv64gc_xtheadmemidx -fcrypto-idioms -DSTEPS \
// RUN:   -mcrypto-ext-constant-time -S -o - %s | grep th.sbia
#ifdef STEPS
// The address that these instructions step is no data.
void steps(u8 *out, const u8 *in) {
  for (int i = 0; i < 100; i++)
    out[i] ^= in[i];
}
#endif
