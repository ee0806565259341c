// Only a table's own bytes decide whether it is known at compile time.

// RUN: %compile -mcrypto-ext-constant-time -Werror | FileCheck %s
// RUN: %compile -mcrypto-ext-constant-time -Werror %rv32 | FileCheck %s

#include "Inputs/common.h"

typedef unsigned long word;

const struct {
  const char *name;
  char flag;
  u32 t[256];
  float scale;
} Beside = {"name", 1, {E256(1)}, 2};

const word Addresses[256] = {1, 2, [255] = (word)&Beside};

// A known image stays on chip, and any other is wiped.
// CHECK-LABEL: beside:
// CHECK-NOT: cx.ptlclr
// CHECK: xcrypt.image
// CHECK-NOT: cx.ptlclr
u32 beside(u32 x) { return Beside.t[BYTE(x, 1)]; }

// CHECK-LABEL: address_in_the_last_entry:
// CHECK: cx.ptlclr
word address_in_the_last_entry(u32 x) { return Addresses[BYTE(x, 1)]; }

// CHECK-LABEL: address_out_of_reach:
// CHECK-NOT: cx.ptlclr
word address_out_of_reach(u32 x) { return Addresses[x & 127]; }
