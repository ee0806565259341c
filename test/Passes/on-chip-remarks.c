// RUN: %compile -o /dev/null -mcrypto-ext -mtune=cx-1w -Rpass=xcrypt-on-chip \
// RUN:   -Rpass-missed=xcrypt-on-chip 2> %t
// RUN: FileCheck %s < %t
// RUN: %compile -o /dev/null -mtune=cx-4w -Rpass=xcrypt-lookup 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COPY

#include "Inputs/keyed.h"

static const u32 T[4][256] = {{E256(1)}, {E256(2)}, {E256(3)}, {E256(4)}};

// CHECK: lookup in T{{.*}} selected as cx.ptlux, once it has been used {{[0-9]+}} times
void resident(u32 *out, long n) { CHAIN(T, out, n, ); }

// CHECK: table T left in memory: it would save too little {{.*}}; the gain
u32 one_lookup(u32 x) { return T[0][BYTE(x, 1)]; }

// CHECK: lookup in <argument 1>{{.*}} selected as cx.ptlux, when the loop runs {{[0-9]+}} times
// COPY: tables at <argument 1> copied to aligned storage when the loop runs {{[0-9]+}} times
void keyed(const struct key *k, u32 *out, long n) { CHAIN(k->s, out, n, ); }

// CHECK: left in memory: the table's size is not known; {{.*}} array in a struct
void bare_pointer(const u32 (*s)[256], u32 *out, long n) { CHAIN(s, out, n, ); }

// CHECK: left in memory: the loop contains a call
void call(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, other());
}
