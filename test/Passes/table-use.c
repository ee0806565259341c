// Where the program, or LLVM, counts on the on-chip tables' contents.

// DEFINE: %{chip} = %compile -mcrypto-ext -mtune=cx-1w -Werror
// RUN: %{chip} -Rpass-missed=xcrypt-on-chip 2> %t \
// RUN:   | FileCheck %s --implicit-check-not=cx.ptlux
// RUN: FileCheck %s --check-prefix=REMARK < %t
// RUN: %{chip} %rv32 | FileCheck %s --implicit-check-not=cx.ptlux
// RUN: %{chip} -mcrypto-ext-constant-time -Wno-constant-time \
// RUN:   | FileCheck %s --check-prefix=HOLD

#include "Inputs/common.h"

#define CX(name) __builtin_riscv_cx_##name
#define READ(x) CX(ptlu)(x, 1, 4, 0, 0)

static const u32 T[4][256] = {{E256(1)}, {E256(2)}, {E256(3)}, {E256(4)}};
volatile u32 Word, Rounds;
void refill(void);

static inline __attribute__((always_inline)) void cipher(void) {
  u32 x = Word;
#pragma nounroll
  for (u32 n = Rounds; n; n--)
    x = T[0][BYTE(x, 0)] ^ T[1][BYTE(x, 1)] ^ T[2][BYTE(x, 2)] ^ T[3][x >> 24];
  Word = x;
}

// CHECK-LABEL: between_check_and_read:
// REMARK: left in memory: the function's own table instructions still need
// In constant time the tables are made owned, and get the same tag back.
// HOLD-LABEL: between_check_and_read:
// HOLD-DAG: cx.ptlux
// HOLD-DAG: li {{.*}}, 77
// HOLD-DAG: lui {{.*}}, 509387
u32 between_check_and_read(void) {
  if (CX(ptlchk)(77))
    refill();
  cipher();
  return READ(Word);
}

// CHECK-LABEL: before_the_check:
// CHECK: cx.ptlux
// HOLD-LABEL: before_the_check:
// HOLD-NOT: 509387
u32 before_the_check(void) {
  cipher();
  if (CX(ptlchk)(77))
    refill();
  return READ(Word);
}

// CHECK-LABEL: after_the_read:
// CHECK: cx.ptlux
void after_the_read(void) {
  Word = READ(Word);
  cipher();
}

// CHECK-LABEL: before_a_call:
// CHECK: cx.ptlux
u32 before_a_call(void) {
  CX(ptltag)(77);
  cipher();
  refill();
  return READ(Word);
}

// CHECK-LABEL: before_a_wipe:
// CHECK: cx.ptlux
void before_a_wipe(void) {
  CX(ptltag)(77);
  cipher();
  CX(ptlclr)();
}

// CHECK-LABEL: between_checks:
// HOLD-LABEL: between_checks:
long between_checks(void) {
  long first = CX(ptlchk)(77);
  cipher();
  return first | CX(ptlchk)(77);
}

// CHECK-LABEL: before_assembly:
void before_assembly(void) {
  cipher();
  __asm__ volatile("cx.ptlu a0, a0, 1, 4, 0, 0" ::: "a0", "memory");
}

// CHECK-LABEL: before_other_assembly:
// CHECK: cx.ptlux
void before_other_assembly(void) {
  cipher();
  __asm__ volatile("nop" ::: "memory");
}

// CHECK-LABEL: handler:
// REMARK: left in memory: an interrupt handler has to leave the tables
__attribute__((interrupt)) void handler(void) { cipher(); }

// CHECK-LABEL: __udivdi3:
// REMARK: left in memory: the compiler may call this library function anywhere
unsigned long long __udivdi3(unsigned long long a, unsigned long long b) {
  cipher();
  return a;
}

// CHECK-LABEL: cbrt:
double cbrt(double x) {
  cipher();
  return x;
}
