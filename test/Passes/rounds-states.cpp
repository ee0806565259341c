// However many ways lead from one state to another, none exceeds sixteen bytes.

// RUN: clang -O2 -mcrypto-ext -mtune=cx-1w -mno-scalar-strict-align -S -o /dev/null %s \
// RUN:   -mllvm -debug-only=xcrypt-rounds 2>&1 | FileCheck %s --implicit-check-not='.16 is'

#include "Inputs/aes.h"

// CHECK: s0.15 is the index
void optional_rounds(u8 *__restrict s, const u8 *key, int a, int b, int c) {
  if (a)
    in_place(s, key);
  if (b)
    in_place(s, key + 16);
  if (c)
    in_place(s, key + 32);
  substitute_and_shift(s);
}
