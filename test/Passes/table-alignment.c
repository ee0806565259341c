// Aligning a table pads nothing but that table.

// RUN: %compile -fno-pic -msmall-data-limit=8 | FileCheck %s --check-prefix=CODE
// RUN: %compile -fno-pic -msmall-data-limit=8 | FileCheck %s --check-prefix=DATA

#include "Inputs/common.h"

// These two would be merged with other constants, and with strings.
static const u32 Four[4] = {3, 5, 8, 13};
static const u32 EndsInZero[16] = {1, 2,  3,  4,  5,  6,  7, 8,
                                   9, 10, 11, 12, 13, 14, 15};
u32 Small[2] = {1, 2};

#pragma clang section rodata = ".list"
const u32 Listed[256] = {E256(1)};
#pragma clang section rodata = ""

#define TWO(t, mask) ((t)[x >> 8 & (mask)] + (t)[x >> 16 & (mask)])

// CODE-LABEL: four:
// CODE: cx.sbox {{.*}}
u32 four(u32 x) { return TWO(Four, 3); }

// CODE-LABEL: ends_in_zero:
// CODE-COUNT-2: cx.sbox {{.*}}
u32 ends_in_zero(u32 x) { return TWO(EndsInZero, 15); }

// CODE-NOT: cx.sbox{{[[:space:]]}}
u32 small(u32 x) { return TWO(Small, 1); }
u32 listed(u32 x) { return TWO(Listed, 255); }

// DATA-NOT: .section {{.*}}"aM
// DATA: .size EndsInZero
