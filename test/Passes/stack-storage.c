// A copy of the tables is in no function's frame, where every call would pay.

// DEFINE: %{small} = %compile -Werror -Wframe-larger-than=512
// RUN: %{small} -mtune=cx-4w | FileCheck %s --check-prefix=COPY
// RUN: %{small} -mtune=cx-4w %rv32 | FileCheck %s --check-prefix=COPY
// RUN: %{small} -mcrypto-ext-constant-time | FileCheck %s --check-prefix=SAVE
// RUN: %{small} -mcrypto-ext-constant-time %rv32 \
// RUN:   | FileCheck %s --check-prefix=SAVE

// Without a frame pointer nothing is copied, and the frame saves the tables.
// RUN: %{small} -mtune=cx-4w -ffixed-x9 | not grep 'cx.sbox[[:space:]]'
// RUN: %{small} -mtune=cx-4w -DCLOBBER='"s0"' | not grep 'cx.sbox[[:space:]]'
// RUN: %compile -Werror -mcrypto-ext-constant-time -DCLOBBER='"s0"' \
// RUN:   | FileCheck %s --check-prefix=SAVE

#include "Inputs/keyed.h"

#ifndef CLOBBER
#define CLOBBER "a0"
#endif

// COPY-COUNT-2: cx.sbox {{.*}}
// SAVE: cx.ptlw
void between_calls(const struct key *k, u32 *out, long n) {
  other();
  __asm__ volatile("" ::: CLOBBER);
  CHAIN(k->s, out, n, );
  other();
}

// No test is left before this copy, so it is made in the entry block.
void always_copies(const struct key *restrict k, u32 *restrict out) {
  other();
  __asm__ volatile("" ::: CLOBBER);
  CHAIN(k->s, out, 10000, );
  other();
}
