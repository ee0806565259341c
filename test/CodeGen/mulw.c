// The cx cores multiply words faster than registers, so mulw must stay.

// RUN: clang -O2 -mcrypto-ext=burke -mtune=cx-4w -S -o - %s \
// RUN:   | FileCheck %s --implicit-check-not='{{mul[[:space:]]}}'

// CHECK-LABEL: into_a_builtin:
// CHECK: mulw
unsigned into_a_builtin(unsigned a, unsigned b) {
  return __builtin_riscv_cx_rolx_32(a * b, a, 5);
}

// RC6: the rotated product is xored in, and is also a count.
// CHECK-LABEL: into_a_count:
// CHECK: mulw
// CHECK: cx.rolxw
unsigned into_a_count(unsigned a, unsigned b, unsigned c) {
  unsigned t = __builtin_rotateleft32(b * (2 * b + 1), 5);
  return (a ^ t) + __builtin_rotateleft32(c, t);
}
