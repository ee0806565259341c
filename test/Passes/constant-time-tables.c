// Every table of known size goes on chip, or is scanned.

// DEFINE: %{cc} = clang -O2 -Werror -mcrypto-ext-constant-time -S -o %t.s %s \
// DEFINE:   -Wno-missing-braces -Rpass=xcrypt -fno-caret-diagnostics -mllvm -verify-machineinstrs
// RUN: %{cc} -mcrypto-ext 2>&1 | FileCheck %s --check-prefixes=CHECK,CHIP
// RUN: not grep '[.]flat' %t.s
// RUN: %{cc} -mcrypto-ext %rv32 2>&1 | FileCheck %s --check-prefixes=CHECK,CHIP
// RUN: %{cc} -fcrypto-idioms 2>&1 | FileCheck %s --check-prefixes=CHECK,SCAN
// RUN: not grep -i 'cx[.]\|zbkb' %t.s

// Without their declared sizes, two of the tables are not known to exist.
// RUN: not %{cc} -mcrypto-ext -fno-crypto-array-bounds 2>&1 | grep error: | count 2

#include "Inputs/common.h"

struct point {
  u64 x[4], y[4], z[4];
};
struct key {
  u32 t[256], rounds;
};

static const u32 Grid[16][16] = {E256(1)}, Letters[80] = {E64(2), E16(3)};
static const u32 Nine[512] = {E256(4), E256(5)}, Six[64] = {E64(6)};
static const u32 Forth[16] = {E16(7)}, Back[16] = {E16(8)};
static const u32 Large[5000] = {E256(9)};
static const struct point Points[16] = {{{1, 2}}, [15] = {{3, 4}}};
extern const u32 Elsewhere[256];
struct {
  u32 a, b, c;
} Triples[4];

// CHIP: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 256 entries
u32 row_and_column(u8 v) { return Grid[v >> 4][v & 15]; }

// CHIP: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 64 entries
u32 offset(u8 v) { return Letters[(v & 63) + 7]; }

// CHIP-COUNT-2: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 512 entries
u32 nine_bits(u16 v) { return Nine[v >> 7]; }

// CHIP: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 64 entries
u32 permuted(u8 v) { return Six[(v & 32) | (v & 31) >> 1 | (v & 1) << 4]; }

// CHIP-COUNT-2: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 16 entries
u32 either(u8 v, int decrypt) { return (decrypt ? Back : Forth)[v & 15]; }

// CHIP: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 256 entries
u32 elsewhere(u8 v) { return Elsewhere[v]; }

// CHIP: :[[#@LINE+2]]:{{.*}} selected as cx.ptlu
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 224 entries
u32 sparse(const struct key *k, u32 v) { return k->t[v & 0xdf]; }

// The first entry is the one at the member's offset, whatever the index's
// range.
// SCAN: :[[#@LINE+1]]:{{.*}} a scan of 4 entries
u32 member(long i) { return Triples[i].b; }

// CHECK: :[[#@LINE+1]]:{{.*}} a scan of 5000 entries
u32 large(u32 v) { return Large[v]; }

// CHECK-COUNT-12: :[[#@LINE+1]]:{{.*}} a scan of 16 entries
void point(struct point *p, u32 v) { *p = Points[v & 15]; }

// A counter is no data.
// CHECK-NOT: :[[#@LINE+4]]:
u32 walk(u32 n) {
  u32 sum = 0;
  for (u32 i = 0; i < n; i++)
    sum = 3 * sum + Large[i];
  return sum;
}
