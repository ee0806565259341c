// RUN: %compile | FileCheck %s --implicit-check-not=cx.xbox
// RUN: %compile %rv32 | FileCheck %s --check-prefix=RV32
// RUN: %compile -mcrypto-ext=rot | FileCheck %s --check-prefix=NO-XBOX
// NO-XBOX-NOT: cx.xbox

#include "Inputs/common.h"

#define BIT(x, from, to) (((x) >> (from) & 1) << (to))
#define SWAP(a, b, n, mask)                                                    \
  do {                                                                         \
    u32 t = ((a) >> (n) ^ (b)) & (mask);                                       \
    (b) ^= t;                                                                  \
    (a) ^= t << (n);                                                           \
  } while (0)

static const u8 P[32] = {15, 6, 19, 20, 28, 11, 27, 16, 0,  14, 22,
                         25, 4, 17, 30, 9,  1,  7,  23, 13, 31, 26,
                         2,  8, 18, 12, 29, 5,  21, 10, 3,  24};

// CHECK-LABEL: shifts_and_masks:
// CHECK: cx.xbox {{.*}}, 0{{$}}
u32 shifts_and_masks(u32 x) {
  return BIT(x, 30, 0) | BIT(x, 3, 1) | BIT(x, 17, 2) | BIT(x, 9, 3) |
         BIT(x, 25, 4) | BIT(x, 1, 5) | BIT(x, 14, 6) | BIT(x, 20, 7);
}

// CHECK-LABEL: bit_loop:
// CHECK-COUNT-4: cx.xbox
// RV32-LABEL: bit_loop:
// RV32-COUNT-8: cx.xbox
u32 bit_loop(u32 x) {
  u32 y = 0;
#pragma unroll
  for (int i = 0; i < 32; i++)
    y |= BIT(x, P[i], i);
  return y;
}

// CHECK-LABEL: bit_loop_that_shifts:
// CHECK-COUNT-4: cx.xbox
u32 bit_loop_that_shifts(u32 x) {
  u32 y = 0;
#pragma unroll
  for (int i = 0; i < 32; i++)
    y = y + y + (x >> P[i] & 1);
  return y;
}

// CHECK-LABEL: bit_loop_that_tests:
// CHECK-COUNT-4: cx.xbox
u32 bit_loop_that_tests(u32 x) {
  u32 y = 0;
#pragma unroll
  for (int i = 0; i < 32; i++)
    if (x & 1u << P[i])
      y |= 1u << i;
  return y;
}

// CHECK-LABEL: bits_repeat:
// CHECK-COUNT-6: cx.xbox
u64 bits_repeat(u32 x) {
  u64 y = 0;
#pragma unroll
  for (int i = 0; i < 48; i++)
    y |= BIT((u64)x, P[i * 7 % 32], i);
  return y;
}

// CHECK-LABEL: swaps_in_one_word:
// CHECK-COUNT-4: cx.xbox
u32 swaps_in_one_word(u32 x) {
  SWAP(x, x, 1, 0x45111545);
  SWAP(x, x, 2, 0x13023132);
  x = ROL(x, 3);
  SWAP(x, x, 4, 0x0b0d060e);
  SWAP(x, x, 8, 0x00d600b5);
  SWAP(x, x, 16, 0x00009c6b);
  return x;
}

// CHECK-LABEL: swaps_between_words:
// CHECK-COUNT-8: cx.xbox
void swaps_between_words(u32 *words) {
  u32 a = words[0], b = words[1];
  SWAP(a, b, 4, 0x0f0f0f0f);
  SWAP(a, b, 16, 0x0000ffff);
  SWAP(b, a, 2, 0x33333333);
  SWAP(b, a, 8, 0x00ff00ff);
  SWAP(a, b, 1, 0x55555555);
  words[0] = a;
  words[1] = b;
}

// CHECK-LABEL: one_swap_is_cheaper:
u32 one_swap_is_cheaper(u32 x) {
  SWAP(x, x, 4, 0x0b0d060e);
  return x;
}

// Each of these bits is the or of two.
// CHECK-LABEL: bits_collide:
u32 bits_collide(u32 x) { return (x >> 3 | x >> 9 | x >> 14 | x >> 22) & 0x55; }
