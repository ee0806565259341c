// Which lookups go through an S-box cache, and where it is synced.

// RUN: %compile -mtune=cx-4w-plus -fno-unroll-loops \
// RUN:   | FileCheck %s --implicit-check-not=cx.sboxsync
// RUN: %compile -mtune=cx-4w | FileCheck %s --check-prefix=NO-SYNC
// RUN: %compile -mtune=cx-4w-plus -Os | FileCheck %s --check-prefix=NO-SYNC
// NO-SYNC-NOT: cx.sboxsync

#include "Inputs/common.h"

#define TWO(t, x) ((t)[BYTE(x, 1)] + (t)[BYTE(x, 2)])

static const u32 T[5][256] = {
    {E256(1)}, {E256(2)}, {E256(3)}, {E256(4)}, {E256(5)}};
extern const u32 MaybeInitialisedAtRunTime[256];

extern "C" {
void rekey(u32 *t);

// CHECK-LABEL: four_caches_for_five_tables:
// CHECK-DAG: cx.sbox {{.*}}, 0, 1, 0{{$}}
// CHECK-DAG: cx.sbox {{.*}}, 1, 1, 0{{$}}
// CHECK-DAG: cx.sbox {{.*}}, 2, 1, 0{{$}}
// CHECK-DAG: cx.sbox {{.*}}, 3, 1, 0{{$}}
// CHECK-DAG: cx.sbox {{.*}}, 1, 1{{$}}
u32 four_caches_for_five_tables(u32 x) {
  u32 i = BYTE(x, 1);
  return T[0][i] + T[1][i] + T[2][i] + T[3][i] + T[4][i];
}

// CHECK-LABEL: constant_only_in_type:
// CHECK: cx.sboxa.w {{.*}}, 1{{$}}
u32 constant_only_in_type(u32 x) {
  return MaybeInitialisedAtRunTime[BYTE(x, 1)];
}

// CHECK-LABEL: synced_before_the_loop:
// CHECK: cx.sboxsync [[ID:[0-3]]]
// CHECK: Loop Header
// CHECK-COUNT-2: cx.sbox{{.*}}, [[ID]], {{[12]}}, 0{{$}}
u32 synced_before_the_loop(const u32 *t, u32 x) {
  for (int i = 0; i < 100; i++)
    x += TWO(t, x);
  return x;
}

// CHECK-LABEL: no_loop:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
u32 no_loop(const u32 *t, u32 x) { return TWO(t, x); }

// CHECK-LABEL: store_may_alias:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
void store_may_alias(const u32 *t, u32 *const *out, u32 x) {
  for (int i = 0; i < 100; i++)
    *out[i] = x += TWO(t, x);
}

// CHECK-LABEL: store_cannot_alias:
// CHECK: cx.sboxsync
// CHECK-COUNT-2: cx.sbox{{.*}}, 0{{$}}
void store_cannot_alias(const u32 *t, u32 *__restrict out, u32 x) {
  for (int i = 0; i < 100; i++)
    out[i] = x += TWO(t, x);
}

// CHECK-LABEL: call_may_write:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
u32 call_may_write(u32 *t, u32 x) {
  for (int i = 0; i < 100; i++) {
    x += TWO(t, x);
    rekey(t);
  }
  return x;
}

// Neither can write the table, but either may move a fiber to another hart.
void yield();

// CHECK-LABEL: call_may_migrate:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
u32 call_may_migrate(const u32 *__restrict t, u32 x) {
  for (int i = 0; i < 100; i++) {
    x += TWO(t, x);
    yield();
  }
  return x;
}

// CHECK-LABEL: assembly_may_migrate:
// CHECK-COUNT-2: cx.sboxa.w {{.*}}, 1{{$}}
u32 assembly_may_migrate(const u32 *__restrict t, u32 x) {
  for (int i = 0; i < 100; i++) {
    x += TWO(t, x);
    __asm__ volatile("jal yield" ::: "ra");
  }
  return x;
}
}
