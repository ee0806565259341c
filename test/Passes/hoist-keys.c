// A long loop over blocks loads its keys once, if its output is apart from
// them.

// DEFINE: %{cc} = %compile -mcrypto-ext -mno-scalar-strict-align -mllvm -unroll-threshold=0 -mllvm -unroll-runtime=0 -mllvm -unroll-allow-partial=0
// DEFINE: %{remarks} = -Rpass=xcrypt-hoist-keys -o /dev/null 2>&1
// RUN: %{cc} -mtune=cx-1w %{remarks} | FileCheck %s --implicit-check-not=remark:
// RUN: %{cc} -mtune=cx-1w %rv32 %{remarks} | FileCheck %s --implicit-check-not=remark:
// RUN: %{cc} -mtune=cx-1w | FileCheck %s --check-prefix=ASM
// RUN: %{cc} -Os %{remarks} | count 0

#include "Inputs/common.h"

typedef struct {
  u32 keys[64];
  int rounds;
} Context;

extern const u32 S[256];
void other(void);

#define STEP(key) (x = S[BYTE(x, 1)] + (x ^ (key)))
#define FOUR(k) (STEP((k)[0]), STEP((k)[1]), STEP((k)[2]), STEP((k)[3]))
#define BLOCKS(name, Type, ...)                                                \
  void name(Type *c, const u32 *in, u32 *out, unsigned long blocks) {          \
    for (; blocks; blocks--) {                                                 \
      u32 x = *in++;                                                           \
      __VA_ARGS__;                                                             \
      *out++ = x;                                                              \
    }                                                                          \
  }

// CHECK: [[#@LINE+6]]:{{.*}} remark: keys loaded once when the loop runs 8 times or more: 8
// ASM-LABEL: {{^}}straight.long:
// ASM-COUNT-8: lw {{.*}}(a0)
// ASM: Inner Loop Header
// ASM-NOT: (a0)
// ASM: sw
BLOCKS(straight, const Context, FOUR(c->keys), FOUR(c->keys + 4))

// CHECK: [[#@LINE+1]]:{{.*}} remark: keys loaded once {{.*}}: 12
BLOCKS(rolled, const Context, for (int r = 0; r < 12; r++) STEP(c->keys[r]))

// Each key is used twice, in an order that is no recurrence.
// CHECK: [[#@LINE+1]]:{{.*}} remark: keys loaded once {{.*}}: 8
BLOCKS(scheduled, const Context,
       for (int r = 0; r < 16; r++) STEP(c->keys[r < 8 ? r : 15 - r]))

// One version is for nine trips, and the other for more.
// CHECK-COUNT-2: [[#@LINE+1]]:{{.*}} remark: keys loaded once
BLOCKS(by_key_size, const Context,
       for (int r = 0; r < c->rounds; r++) FOUR(c->keys + 4L * r))

// The counter might overflow, so the long version first tests that it cannot.
// ASM-LABEL: {{^}}by_offset.long:
// ASM: li {{.*}}, -{{3|4}}
// ASM: Inner Loop Header
// CHECK: [[#@LINE+3]]:{{.*}} remark: keys loaded once {{.*}}: 8
void by_offset(const Context *c, const u32 *in, u32 *out, unsigned long size) {
#pragma nounroll
  for (unsigned long at = 0; at < size; at += 3) {
    u32 x = in[at];
    FOUR(c->keys), FOUR(c->keys + 4);
    out[at] = x;
  }
}

// A callee may change the keys.
BLOCKS(with_call, const Context, FOUR(c->keys), other(), FOUR(c->keys + 4))

BLOCKS(is_volatile, const volatile Context, FOUR(c->keys), FOUR(c->keys + 4))

// These keys may not exist.
BLOCKS(conditional, const Context, if (x & 1) FOUR(c->keys), FOUR(c->keys + 4))

BLOCKS(not_unrolled, const Context,
       _Pragma("nounroll") for (int r = 0; r < 12; r++) STEP(c->keys[r]))

BLOCKS(too_few, const Context, FOUR(c->keys))
