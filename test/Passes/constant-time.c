// Every lookup goes on chip whatever it costs, and nothing falls back to
// memory.

// DEFINE: %{cc} = %compile -mcrypto-ext -mcrypto-ext-constant-time -Werror
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.sbox
// RUN: %{cc} | %{expect}
// RUN: %{cc} -Oz | %{expect}
// RUN: %{cc} %rv32 | %{expect}

#include "Inputs/keyed.h"

static const u32 T[10][256] = {{E256(1)}, {E256(2)}, {E256(3)}, {E256(4)},
                               {E256(5)}, {E256(6)}, {E256(7)}, {E256(8)},
                               {E256(9)}, {E256(10)}};

// CHECK-LABEL: one_lookup:
// CHECK-DAG: cx.ptlchk
// CHECK-DAG: cx.ptltag
// CHECK-DAG: cx.ptlu {{.*}}, 1, 4, 1, {{[0-7]$}}
u32 one_lookup(u32 x) { return T[0][BYTE(x, 1)]; }

// CHECK-LABEL: ten_tables:
// CHECK-COUNT-2: cx.ptltag
u32 ten_tables(u32 x, u32 y, u32 z) {
  return F(T, x) + F(T + 4, y) + T[8][BYTE(z, 0)] + T[9][BYTE(z, 1)];
}

// CHECK-LABEL: secret_tables_are_wiped:
// CHECK: lui [[SCRATCH:.*]], [[#0x7c5ca]]
// CHECK: cx.ptltag [[SCRATCH]], zero
// CHECK-NOT: cx.ptltag
// CHECK: cx.ptlclr
// CHECK-NOT: cx.ptltag
u32 secret_tables_are_wiped(const struct key *k, u32 x) { return F(k->s, x); }

// CHECK-LABEL: no_guard_on_a_wide_key:
// CHECK-NOT: {{cx.mulmod|beq|bne|blt|bge}}
u16 no_guard_on_a_wide_key(u16 a, const u32 *key) {
  u32 p = a * *key, lo = p & 0xffff, hi = p >> 16;
  return p ? lo - hi + (lo < hi) : 1 - a - *key;
}
