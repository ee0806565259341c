// Rounds on four words run in one vector, from load to store.

// DEFINE: %{cc} = %compile -mtune=cx-1w-128 -fno-unroll-loops
// RUN: %{cc} -mcrypto-ext=full,vptlu | FileCheck %s --check-prefixes=CHECK,FULL
// RUN: %{cc} -mcrypto-ext=full,vptlu %rv32 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FULL
// RUN: %{cc} -mcrypto-ext=vptlu \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PAX --implicit-check-not=ptlux

// RUN: %{cc} -mcrypto-ext=full | FileCheck %s --check-prefix=NONE
// RUN: %{cc} -mcrypto-ext=full,vptlu -mno-implicit-float \
// RUN:   | FileCheck %s --check-prefix=NONE
// NONE-NOT: cx.vptlu

#include "Inputs/common.h"

static const u32 T[4][256] = {{E256(1)}, {E256(2)}, {E256(3)}, {E256(4)}};

#define COLUMN(a, b, c, d)                                                     \
  (T[0][BYTE(a, 0)] ^ T[1][BYTE(b, 1)] ^ T[2][BYTE(c, 2)] ^ T[3][BYTE(d, 3)])

#define SWAP __builtin_bswap32

#define ROUNDS(last)                                                           \
  for (int r = 0; r < 40; r += 4) {                                            \
    u32 e = COLUMN(a, b, c, d) ^ k[r];                                         \
    u32 f = COLUMN(b, c, d, a) ^ k[r + 1];                                     \
    u32 g = COLUMN(c, d, a, b) ^ k[r + 2];                                     \
    d = (last) ^ k[r + 3];                                                     \
    a = e, b = f, c = g;                                                       \
  }

// CHECK-LABEL: rounds:
// CHECK: cx.ptlchk
// CHECK-NOT: vslide
// FULL: cx.vptlux v{{.*}}, 0, 0, 0, 3
// FULL-NEXT: cx.vptlux v{{.*}}, 1, 0, 1, 3
// PAX-DAG: cx.vptlu v{{.*}}, 4, 4, 0, 0
// PAX-DAG: cx.vptlu v{{.*}}, 4, 4, 12, 0
// CHECK-NOT: {{vslide|vmv.x.s}}
// CHECK: bne
void rounds(u32 *s, const u32 *k) {
  u32 a = s[0], b = s[1], c = s[2], d = s[3];
  ROUNDS(COLUMN(d, a, b, c))
  s[0] = a, s[1] = b, s[2] = c, s[3] = d;
}

// The words come from registers, and go back to them. That repays a vector only
// if there is no scalar cx.ptlux.
// CHECK-LABEL: in_registers:
// PAX-DAG: vslide1down
// PAX-DAG: cx.vptlu
// PAX-DAG: vmv.x.s
u32 in_registers(u32 a, u32 b, u32 c, u32 d, const u32 *k) {
  ROUNDS(COLUMN(d, a, b, c))
  return (a + b) * (c + d);
}

// CHECK-LABEL: big_endian:
// CHECK-NOT: {{vslide|vmv.x.s}}
// CHECK: vse8.v
// CHECK-NOT: {{vslide|vmv.x.s}}
// CHECK: .Lfunc_end
void big_endian(u32 *s, const u32 *k) {
  u32 a = SWAP(s[0]), b = SWAP(s[1]), c = SWAP(s[2]), d = SWAP(s[3]);
  _Pragma("unroll") ROUNDS(COLUMN(d, a, b, c)) s[0] = SWAP(a), s[1] = SWAP(b),
                                               s[2] = SWAP(c), s[3] = SWAP(d);
}

// A store between the loads may change the later ones.
// CHECK-LABEL: store_between_loads:
// CHECK: sub {{.*}}, a0, a2
// CHECK: bltu
// CHECK: vle32.v
// CHECK: tail store_between_loads.memory
void store_between_loads(u32 *s, const u32 *k, u32 *other) {
  u32 a = s[0], b = s[1];
  *other = 0;
  u32 c = s[2], d = s[3];
  ROUNDS(COLUMN(d, a, b, c))
  s[0] = a, s[1] = b, s[2] = c, s[3] = d;
}

// A load between the stores may see the earlier ones.
// CHECK-LABEL: load_between_stores:
// CHECK: sub {{.*}}, a2, a0
// CHECK: bltu
// CHECK: lw {{.*}}, 0(a2)
// CHECK: tail load_between_stores.memory
u32 load_between_stores(u32 *s, const u32 *k, u32 *other) {
  u32 a = s[0], b = s[1], c = s[2], d = s[3];
  _Pragma("unroll") ROUNDS(COLUMN(d, a, b, c)) s[0] = a, s[1] = b;
  u32 seen = *other;
  s[2] = c, s[3] = d;
  return seen;
}

// Byte 1 of b is used twice, and byte 1 of a never.
// CHECK-LABEL: one_byte_twice:
// CHECK-NOT: cx.vptlu
void one_byte_twice(u32 *s, const u32 *k) {
  u32 a = s[0], b = s[1], c = s[2], d = s[3];
  ROUNDS(COLUMN(d, b, a, c))
  s[0] = a, s[1] = b, s[2] = c, s[3] = d;
}
