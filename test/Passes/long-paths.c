// Which functions may be copied to make their long path.

// RUN: %compile -mtune=cx-4w | FileCheck %s --implicit-check-not=.long:
// RUN: %compile -mtune=cx-4w -pg | not grep '[.]long:'
// RUN: %compile -mtune=cx-4w -fpatchable-function-entry=2 | not grep '[.]long:'

#include "Inputs/keyed.h"

#define FUNCTION(name, after)                                                  \
  void name(const struct key *k, u32 *out, long n) {                           \
    CHAIN(k->s, out, n, );                                                     \
    after;                                                                     \
  }

__attribute__((noduplicate)) void once(void);

FUNCTION(label, __asm__ volatile("done:"))
FUNCTION(no_duplicate, once())
FUNCTION(frame, *out = (unsigned long)__builtin_dwarf_cfa())

// CHECK: barrier.long:
FUNCTION(barrier, __asm__ volatile("" :: : "memory"))
// CHECK: call.long:
FUNCTION(call, other())
