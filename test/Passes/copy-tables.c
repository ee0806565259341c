// A long loop on a wide core runs on an aligned copy of a context's tables.

// RUN: %compile -mtune=cx-4w | FileCheck %s
// RUN: %compile -mtune=cx-4w %rv32 | FileCheck %s

// DEFINE: %{none} = FileCheck %s --check-prefix=NONE
// RUN: %compile -mtune=cx-1w | %{none}
// RUN: %compile -mtune=cx-4w -Os | %{none}
// RUN: %compile -mtune=cx-4w -fno-crypto-array-bounds | %{none}
// NONE-NOT: cx.sbox{{[[:space:]]}}

#include "Inputs/keyed.h"

void copied(const struct key *k, u32 *out, long n) { CHAIN(k->s, out, n, ); }

// CHECK-LABEL: bare_pointer:
// CHECK-NOT: {{cx.sbox[[:space:]]|tail.*long}}
void bare_pointer(const u32 (*s)[256], u32 *out, long n) { CHAIN(s, out, n, ); }

void too_short(const struct key *k, u32 *out) { CHAIN(k->s, out, 4, ); }

void call(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, other());
}

// The iterations overlap, so latency is not what limits them.
void independent_blocks(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, x = i);
}

static void warm(const volatile u32 *table) {
  for (int line = 0; line < 256; line += 16)
    (void)table[line];
}

// The loop would warm the original's lines and read the copy's.
void warms_the_cache(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, warm(k->s[0]));
}

// The copy, its wipe, and the original for output that overlaps the tables.
// CHECK-LABEL: copied.long:
// CHECK-DAG: cx.sbox {{.*}}
// CHECK-DAG: s{{[wd]}} zero,
// CHECK-DAG: cx.sboxa.w
// CHECK-NOT: .long:
