// The vector forms need no vsetvli, and stay after the writes that they read.

// DEFINE: %{cc} = clang -O2 -mllvm -verify-machineinstrs -S -o - %s
// RUN: %{cc} -mcrypto-ext=full,vptlu | FileCheck %s
// RUN: %{cc} -march=rv64gcv_xcryptvptlu_xcryptptlux | FileCheck %s
// RUN: %{cc} -mcrypto-ext=full,vptlu --target=riscv32-unknown-elf \
// RUN:   | FileCheck %s
// RUN: %{cc} -mcrypto-ext=full,vptlu -O0 | FileCheck %s --check-prefix=O0
// RUN: not %{cc} -mcrypto-ext=full 2>&1 | FileCheck %s --check-prefix=SCALAR

// O0: cx.vptlu v
// O0: cx.vptlux v
// SCALAR: error: {{.*}}xcryptvptlu

typedef unsigned words __attribute__((ext_vector_type(4)));
typedef unsigned char bytes __attribute__((ext_vector_type(16)));

// CHECK-LABEL: look_up:
// CHECK: vle32.v [[INDEX:v[0-9]+]]
// CHECK-NEXT: cx.vptlu [[ENTRIES:v[0-9]+]], [[INDEX]], 4, 4, 12, 1
// CHECK-NEXT: cx.vptlux [[SUM:v[0-9]+]], [[INDEX]], [[ENTRIES]], 1, 4, 2, 3
// CHECK-NEXT: vse32.v [[SUM]]
void look_up(words *p) {
  *p = __builtin_riscv_cx_vptlux(*p, __builtin_riscv_cx_vptlu(*p, 4, 4, 12, 1),
                                 1, 4, 2, 3);
}

// CHECK-LABEL: around_a_write:
// CHECK: cx.vptlu
// CHECK: cx.ptlw
// CHECK: cx.vptlu
void around_a_write(words *p, unsigned long x) {
  words before = __builtin_riscv_cx_vptlu(*p, 4, 4, 0, 0);
  __builtin_riscv_cx_ptlw(x, x, 0, 4, 0);
  *p = before ^ __builtin_riscv_cx_vptlu(*p, 4, 4, 0, 0);
}

// A shuffle of the entries is one gather, at the width that it has.
// CHECK-LABEL: turn_entries:
// CHECK: cx.vptlu
// CHECK-NOT: {{vslide|e32}}
// CHECK: vrgather.vv
// CHECK-NOT: {{vslide|e32}}
// CHECK: ret
void turn_entries(bytes *p) {
  bytes entries = (bytes)__builtin_riscv_cx_vptlu((words)(*p + *p), 4, 4, 0, 0);
  *p = __builtin_shufflevector(entries, entries, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                               13, 14, 15, 0, 1, 2, 3) ^
       *p;
}
