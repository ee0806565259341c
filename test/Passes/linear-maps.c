// Xors of rotates become Zknh and Zksh, whatever their spelling.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mllvm -verify-machineinstrs -S -o - %s
// DEFINE: %{rv64} = %{cc} -march=rv64gc_zbkb_zknh_zksh
// DEFINE: %{only} = --implicit-check-not='{{	(sha256|sha512|sm3)}}'
// RUN: %{rv64} | FileCheck %s --check-prefixes=CHECK,RV64 %{only}
// RUN: %{rv64} -O1 | FileCheck %s --check-prefixes=CHECK,RV64 %{only}
// RUN: %{rv64} -Os -mcrypto-ext | FileCheck %s --check-prefixes=CHECK,RV64 %{only}
// RUN: %{cc} %rv32 -march=rv32imc_zknh_zksh -O3 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RV32 %{only}
// RUN: %{rv64} -Rpass=xcrypt-linear -Rpass-missed=xcrypt-linear -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: %{cc} -march=rv64gc -Rpass-missed=xcrypt-linear 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF %{only}

// REMARK-DAG: xor of rotates selected as sha256sig0
// REMARK-DAG: xor of rotates left alone: it is not quite the map of sha256sum1
// OFF-DAG: xor of rotates left alone: the Zknh extension is not enabled
// OFF-DAG: xor of rotates left alone: the Zksh extension is not enabled

#include "Inputs/common.h"

#define ROR(x, n) ((x) >> (n) | (x) << (8 * sizeof(x) - (n)))

// CHECK-LABEL: three_terms:
// CHECK: sha256sig0 a0, a0
// CHECK-NOT: xor
// CHECK: ret
u32 three_terms(u32 x) { return ROR(x, 7) ^ ROR(x, 18) ^ x >> 3; }

// CHECK-LABEL: nested:
// CHECK: sha256sum0 a0, a0
// CHECK-NOT: xor
// CHECK: ret
u32 nested(u32 x) {
  u32 t = x ^ ROR(x, 9);
  t = x ^ ROR(t, 11);
  return ROR(t, 2);
}

// CHECK-LABEL: shifts_only:
// CHECK: sha256sig1 a0, a0
// CHECK-NOT: xor
// CHECK: ret
u32 shifts_only(u32 x) {
  return x >> 10 ^ (x ^ x << 2) << 13 ^ (x ^ x >> 2) >> 17;
}

// CHECK-LABEL: in_a_wide_variable:
// CHECK: sha256sum1
// CHECK-NOT: xor
// CHECK: ret
#define ROR_LOW(x, n) (((x) & 0xffffffff) >> (n) | (x) << (32 - (n)))
u64 in_a_wide_variable(u64 x, u64 y) {
  return (y + (ROR_LOW(x, 6) ^ ROR_LOW(x, 11) ^ ROR_LOW(x, 25))) & 0xffffffff;
}

// Here the upper half, which the instruction would not give, is used.
// CHECK-LABEL: upper_half_is_used:
// CHECK: ret
u64 upper_half_is_used(u64 x) {
  return ROR_LOW(x, 6) ^ ROR_LOW(x, 11) ^ ROR_LOW(x, 25);
}

// CHECK-LABEL: among_other_terms:
// CHECK: sm3p1
// CHECK: ret
u32 among_other_terms(const u32 *w) {
  u32 x = w[0] ^ w[7] ^ ROL(w[13], 15);
  return x ^ w[10] ^ ROL(x, 15) ^ ROL(w[3], 7) ^ ROL(x, 23);
}

// CHECK-LABEL: with_the_word_itself:
// CHECK: sha256sum0
// CHECK: ret
u32 with_the_word_itself(u32 x) {
  return ROR(x, 2) ^ x ^ ROR(x, 13) ^ ROR(x, 22);
}

// The optimiser shifts some of the bytes, not the word.
// CHECK-LABEL: joined_from_bytes:
// CHECK: sha256sum1
// CHECK: ret
u32 joined_from_bytes(const u8 *p, u32 y) {
  u32 x = (u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
  return x >> 6 ^ x << 26 ^ y ^ x >> 11 ^ x << 21 ^ x >> 25 ^ x << 7;
}

// CHECK-LABEL: two_in_one_tree:
// CHECK-DAG: sm3p0
// CHECK-DAG: sha256sum0
// CHECK: ret
u32 two_in_one_tree(u32 x, u32 y) {
  return x ^ ROR(y, 2) ^ ROL(x, 9) ^ ROR(y, 13) ^ ROL(x, 17) ^ ROR(y, 22);
}

// CHECK-LABEL: long_word:
// RV64: sha512sig1 a0, a0
// RV32-DAG: sha512sig1l a{{.}}, a0, a1
// RV32-DAG: sha512sig1h a{{.}}, a1, a0
// CHECK-NOT: xor
// CHECK: ret
u64 long_word(u64 x) { return ROR(x, 19) ^ ROR(x, 61) ^ x >> 6; }

// CHECK-LABEL: two_halves:
// RV64: sha512sig0
// RV32-DAG: sha512sig0l a{{.}}, a1, a2
// RV32-DAG: sha512sig0h a{{.}}, a2, a1
// CHECK-NOT: xor
// CHECK: ret
void two_halves(u32 *out, u32 low, u32 high) {
  out[0] =
      low >> 1 ^ high << 31 ^ low >> 8 ^ high << 24 ^ low >> 7 ^ high << 25;
  out[1] = high >> 1 ^ low << 31 ^ high >> 8 ^ low << 24 ^ high >> 7;
}

// CHECK-LABEL: one_count_differs:
// CHECK: ret
u32 one_count_differs(u32 x) { return ROR(x, 6) ^ ROR(x, 11) ^ ROR(x, 24); }

// CHECK-LABEL: rotate_for_shift:
// CHECK: ret
u32 rotate_for_shift(u32 x) { return ROR(x, 7) ^ ROR(x, 18) ^ ROR(x, 3); }

// CHECK-LABEL: signed_shift:
// CHECK: ret
u32 signed_shift(u32 x) { return ROR(x, 7) ^ ROR(x, 18) ^ (int)x >> 3; }

// CHECK-LABEL: another_word:
// CHECK: ret
u32 another_word(u32 x, u32 y) { return ROR(x, 2) ^ ROR(x, 13) ^ ROR(y, 22); }
