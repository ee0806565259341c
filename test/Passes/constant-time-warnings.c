// DEFINE: %{cc} = %compile -o /dev/null -gline-tables-only
// RUN: %{cc} -mcrypto-ext-constant-time -Xclang -verify
// RUN: %{cc} -Werror

// RUN: not %{cc} -mcrypto-ext-constant-time -Werror 2>&1 | FileCheck %s
// CHECK: error: not constant-time

// Without debug information the function is still named by its line.
// RUN: %compile -o /dev/null -mcrypto-ext-constant-time 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BARE
// BARE: constant-time-warnings.c:{{[0-9]+}}:{{[0-9]+}}: warning: not constant-time

#include "Inputs/common.h"

static const u32 T[2][256] = {{E256(1)}, {E256(2)}};
static const u32 Long[1000] = {E256(3)};

u32 bare_pointer(const u32 *t, u32 x) {
  return t[BYTE(x, 1)]; // expected-warning {{the table's size is not known}}
}

u32 nine_bits(u32 x) {
  return Long[x & 511]; // expected-warning {{more than eight bits}}
}

u32 row(u32 x, long r) {
  return T[r][BYTE(x, 1)]; // expected-warning {{a variable picks the table}}
}

u32 is_volatile(const volatile u32 *t, u32 x) {
  return t[BYTE(x, 1)]; // expected-warning {{not a plain load}}
}

u32 any_index(u32 x) {
  return Long[x]; // expected-warning {{not known to be a byte}}
}

void store(u32 *t, u32 x) {
  t[BYTE(x, 1)] = x; // expected-warning {{has data in its address}}
}

u32 walk(u32 n) {
  u32 sum = 0;
  for (u32 i = 0; i < n; i++)
    sum = 3 * sum + Long[i];
  return sum;
}

u32 moved(u32 x) { return T[1][BYTE(x, 1)]; }
