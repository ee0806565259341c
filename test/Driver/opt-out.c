// DEFINE: %{cc} = clang -Werror -O2 -mcrypto-ext=burke -S -o - %s
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=cx.
// RUN: %{cc} | %{expect} --check-prefixes=CHECK,ON
// RUN: %{cc} -fno-crypto-idioms | %{expect}
// RUN: %{cc} -fno-crypto-idioms -fcrypto-idioms \
// RUN:   | %{expect} --check-prefixes=CHECK,ON

#define OPT_OUT __attribute__((target("no-crypto-idioms")))

// CHECK-LABEL: selected:
// ON: cx.sboxa.w
unsigned selected(const unsigned *t, unsigned x) { return t[x >> 8 & 255]; }

// CHECK-LABEL: opted_out:
OPT_OUT unsigned opted_out(const unsigned *t, unsigned x) {
  return t[x >> 8 & 255];
}

// Inlining would lose the attribute.
// CHECK-LABEL: calls_opted_out:
// ON: tail opted_out
unsigned calls_opted_out(const unsigned *t, unsigned x) {
  return opted_out(t, x);
}

// CHECK-LABEL: flattens:
// ON: tail opted_out
__attribute__((flatten)) unsigned flattens(const unsigned *t, unsigned x) {
  return opted_out(t, x);
}

typedef unsigned Lookup(const unsigned *, unsigned);

__attribute__((flatten)) static unsigned apply(Lookup *f, const unsigned *t,
                                               unsigned x) {
  return f(t, x);
}

// CHECK-LABEL: flattens_a_pointer:
// ON: tail opted_out
unsigned flattens_a_pointer(const unsigned *t, unsigned x) {
  return apply(opted_out, t, x);
}

// CHECK-LABEL: flattens_another:
// ON: cx.sboxa.w
__attribute__((flatten)) unsigned flattens_another(const unsigned *t,
                                                   unsigned x) {
  return selected(t, x);
}

// If the whole file opts out, there is nothing to lose.
// RUN: %{cc} -fno-crypto-idioms | not grep '^forced:'
static inline __attribute__((always_inline)) unsigned forced(const unsigned *t,
                                                             unsigned x) {
#pragma unroll
  for (int i = 0; i < 200; i++)
    x = x * x + t[i];
  return x;
}

static inline __attribute__((always_inline)) unsigned
twice(Lookup *f, const unsigned *t, unsigned x) {
  return f(t, f(t, x));
}

unsigned by_pointer(const unsigned *t, unsigned x) {
  return twice(forced, t, x);
}

// CHECK-LABEL: with_arch:
__attribute__((target("no-crypto-idioms;arch=rv64gc_xcryptsbox"))) unsigned
with_arch(const unsigned *t, unsigned x) {
  return t[x >> 8 & 255];
}

// CHECK-LABEL: builtin_stays:
// CHECK: cx.mulmod
OPT_OUT unsigned builtin_stays(unsigned a, unsigned b) {
  return __builtin_riscv_cx_mulmod(a, b);
}
