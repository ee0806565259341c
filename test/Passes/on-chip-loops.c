// Writable tables move on chip around a loop that repays it, and are wiped.

// DEFINE: %{cc} = %compile -mtune=cx-1w -mcrypto-ext=full
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.ptltag
// RUN: %{cc} | %{expect}
// RUN: %{cc} %rv32 | %{expect}
// RUN: %{cc} -fno-crypto-array-bounds | FileCheck %s --check-prefix=NO-BOUNDS
// RUN: %{cc} -Os | FileCheck %s --check-prefix=NONE
// NONE-NOT: cx.ptl

#include "Inputs/keyed.h"

u32 Global[4][256];

struct rc4 {
  u8 s[256];
  u32 i, j;
};

// CHECK-LABEL: in_a_context:
// CHECK-DAG: cx.ptlchk
// CHECK-DAG: cx.ptlw
// CHECK-DAG: cx.ptlux
// CHECK-DAG: cx.ptlclr
// CHECK-DAG: cx.sbox
// NO-BOUNDS-LABEL: in_a_context:
// NO-BOUNDS-NOT: cx.ptl
void in_a_context(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, );
}

// CHECK-LABEL: global:
// CHECK: cx.ptlclr
// NO-BOUNDS-LABEL: global:
// NO-BOUNDS: cx.ptlclr
void global(u32 *out, long n) { CHAIN(Global, out, n, ); }

// CHECK-LABEL: two_exits:
// CHECK: cx.ptlclr
void two_exits(u32 *out, long n, long limit) {
  CHAIN(Global, out, n, if (i == limit) return);
  other();
}

// CHECK-LABEL: written:
// CHECK-DAG: cx.ptlu {{.*}}
// CHECK-DAG: cx.ptlclr
void written(struct rc4 *c, u8 *out, long n) {
  u8 i = c->i, j = c->j;
  for (long at = 0; at < n; at++) {
    u8 a = c->s[++i], b = c->s[j += a];
    c->s[i] = b;
    c->s[j] = a;
    out[at] ^= c->s[(u8)(a + b)];
  }
  c->i = i;
  c->j = j;
}

// CHECK-LABEL: refused:
// CHECK-NOT: cx.ptl
void refused(void) {}

// Writing all the entries back could race with another thread.
void partly_written(struct rc4 *c, u8 *out, long n) {
  u8 j = c->j;
  for (long at = 0; at < n; at++) {
    u8 a = c->s[j], b = c->s[j += a];
    c->s[j] = a;
    out[at] ^= c->s[(u8)(a + b)];
  }
}

void bare_pointer(const u32 (*s)[256], u32 *out, long n) { CHAIN(s, out, n, ); }

void too_short(const struct key *k, u32 *out) { CHAIN(k->s, out, 4, ); }

void call(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, other());
}

void assembly(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, __asm__ volatile(""));
}

void fence(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, __atomic_thread_fence(__ATOMIC_ACQUIRE));
}

void unknown_length(const struct key *k, u32 *out, long n) {
  CHAIN(k->s, out, n, if (!x) return);
}

void store_anywhere(const struct key *k, u32 *out, u32 *const *more, long n) {
  CHAIN(k->s, out, n, *more[i] = x);
}
