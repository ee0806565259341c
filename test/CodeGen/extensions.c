// Operands and results are extended only where that changes them.

// RUN: clang -O2 -mcrypto-ext -mtune=cx-4w -S -o - %s | FileCheck %s \
// RUN:   --implicit-check-not='{{[[:space:]](sext|zext|and|s[lr][la]i|pack)}}'

#define CX(name) __builtin_riscv_cx_##name

typedef unsigned long reg;

// CHECK-LABEL: word_rotates:
// CHECK: cx.rolxw
// CHECK: cx.xrolw
unsigned word_rotates(unsigned a, unsigned b, unsigned c) {
  return CX(xrol_32)(CX(rolx_32)(a + b, c, 5), a, 7);
}

// Several masks in a loop tempt the code generator to keep one in a register.
// CHECK-LABEL: in_a_loop:
// CHECK: cx.rolxw
unsigned in_a_loop(unsigned a, unsigned b, const unsigned *k, long n) {
#pragma nounroll
  do {
    a = CX(rolx_32)(a + *k, b, 5);
    b = CX(mulmod)(a + b, a - b);
  } while (--n);
  return a + b;
}

// CHECK-LABEL: mulmod_masks_for_itself:
// CHECK: cx.mulmod
reg mulmod_masks_for_itself(unsigned a, unsigned b) {
  return CX(mulmod)(a & 0xffff, b & 0xffff) & 0xffff;
}

// CHECK-LABEL: narrow_entries:
// CHECK: cx.sboxa.b
// CHECK: cx.sboxa.h
reg narrow_entries(const void *t, unsigned x) {
  return CX(sboxa_h)(t, CX(sboxa_b)(t, x & 0xff00, 0, 1, 1), 0, 0, 1);
}

// CHECK-LABEL: signed_word:
// CHECK: cx.sbox
long signed_word(const void *t, reg x) { return (int)CX(sbox)(t, x, 0, 0, 1); }

// CHECK-LABEL: unsigned_word:
// CHECK: cx.sbox
// CHECK: {{[[:space:]](zext.w|pack|slli.*[[:space:]]+srli)}}
reg unsigned_word(const void *t, reg x) { return CX(sbox)(t, x, 0, 0, 1); }

// Byte 4 of a zero-extended word is zero, whatever its register holds.
// CHECK-LABEL: byte_above_a_word:
// CHECK: cx.sbox {{.*}}, zero, 0, 4, 1
unsigned byte_above_a_word(const void *t, unsigned x) {
  return CX(sbox)(t, x, 0, 4, 1);
}

// CHECK-LABEL: four_lanes:
// CHECK: cx.ptlu
int four_lanes(unsigned x) { return CX(ptlu)(x, 4, 1, 0, 0); }
