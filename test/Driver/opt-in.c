// A target attribute enables an extension, and its selection, in one function.

// RUN: clang -Werror -O2 -S -o - %s | FileCheck %s --implicit-check-not=cx.

// CHECK-LABEL: enabled:
// CHECK: cx.sboxa.w
__attribute__((target("arch=+xcryptsbox"))) unsigned enabled(const unsigned *t,
                                                             unsigned x) {
  return t[x >> 8 & 255];
}

// CHECK-LABEL: plain:
unsigned plain(const unsigned *t, unsigned x) { return t[x >> 8 & 255]; }
