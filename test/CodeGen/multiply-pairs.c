// The halves of a product stay adjacent for a two-result multiplier.

// DEFINE: %{cc} = clang -O2 -march=rv64gc_zbkc -mtune=cx-2w -S -o - %s \
// DEFINE:   -mllvm -verify-machineinstrs
// RUN: %{cc} -mcrypto-ext-mul-pairs | FileCheck %s
// RUN: %{cc} -mcrypto-ext-mul-pairs -mno-crypto-ext-mul-pairs > %t.undone
// RUN: %{cc} | diff - %t.undone
// RUN: not FileCheck %s < %t.undone

typedef __UINT64_TYPE__ u64;

// CHECK-LABEL: multiply_row:
// CHECK: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB0:.*]]
// CHECK-NEXT: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB0]]
// CHECK: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB1:.*]]
// CHECK-NEXT: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB1]]
// CHECK: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB2:.*]]
// CHECK-NEXT: mul{{(hu)?}} {{[a-z0-9]+}}, [[AB2]]
u64 multiply_row(u64 *restrict r, const u64 *a, u64 b, u64 carry) {
  for (int i = 0; i < 3; i++) {
    unsigned __int128 sum = (unsigned __int128)a[i] * b + r[i] + carry;
    r[i] = sum;
    carry = sum >> 64;
  }
  return carry;
}

// CHECK-LABEL: carryless_row:
// CHECK: clmul{{h?}} {{[a-z0-9]+}}, [[AB0:.*]]
// CHECK-NEXT: clmul{{h?}} {{[a-z0-9]+}}, [[AB0]]
// CHECK: clmul{{h?}} {{[a-z0-9]+}}, [[AB1:.*]]
// CHECK-NEXT: clmul{{h?}} {{[a-z0-9]+}}, [[AB1]]
void carryless_row(u64 *restrict r, u64 a0, u64 a1, u64 b) {
  r[0] = __builtin_riscv_clmul_64(a0, b);
  r[1] = __builtin_riscv_clmul_64(a1, b);
  r[2] = __builtin_riscv_clmulh_64(a0, b);
  r[3] = __builtin_riscv_clmulh_64(a1, b);
}
