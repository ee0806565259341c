// The link-time optimiser inlines a step, but not a whole cipher.

// RUN: %compile -flto -S -emit-llvm -o %t.ll
// RUN: %opt -passes='lto<O2>' -S %t.ll | FileCheck %s
// RUN: %opt -passes=xcrypt-keep-ciphers -S %t.ll \
// RUN:   | FileCheck %s --check-prefix=KEPT --implicit-check-not=noinline
// RUN: %compile -flto -Os -S -emit-llvm -o - \
// RUN:   | %opt -passes=xcrypt-keep-ciphers -S | not grep noinline
// RUN: %compile -flto -fno-inline-functions -DADDRESS -S -emit-llvm -o - \
// RUN:   | sed s/noinline// | %opt -passes="internalize,lto<O2>" -S \
// RUN:     -internalize-public-api-list=entry,key \
// RUN:   | FileCheck %s --check-prefix=ADDRESS

#include "Inputs/common.h"

extern const u32 T[4][256];
#define STEP(x)                                                                \
  (T[0][(x) & 255] ^ T[1][(x) >> 8 & 255] ^ T[2][(x) >> 16 & 255] ^            \
   T[3][(x) >> 24])

u32 step(u32 x) { return STEP(x); }

// KEPT: Function Attrs: {{.*}}noinline
// KEPT-NEXT: define {{.*}} @cipher(
// KEPT: attributes {{.*}} noinline
// CHECK-NOT: noinline
// CHECK: define {{.*}} @cipher(
// CHECK-NOT: noinline
u32 cipher(u32 x, const u32 *key, int rounds) {
  while (rounds--)
    x = STEP(x) ^ *key++;
  return x;
}

// ADDRESS-NOT: llvm.compiler.used
// ADDRESS-NOT: @unused(
// ADDRESS: define internal {{.*}} @keeps_its_keys(i32 {{.*}}, ptr {{.*}})
// ADDRESS: define internal {{.*}} @learns_its_tables(i32 {{[^,]*}})
// ADDRESS-NOT: @unused(
#ifdef ADDRESS
#define ROUNDS(name, ...)                                                      \
  u32 name(u32 x, __VA_ARGS__) {                                               \
    for (int i = 0; i < 1000; i++)                                             \
      x = STEP(x) ^ key[i];                                                    \
    return x;                                                                  \
  }
u32 key[1000];
ROUNDS(unused, const u32 *key)
ROUNDS(keeps_its_keys, const u32 *key)
ROUNDS(learns_its_tables, const u32 T[4][256])
__attribute__((weak)) u32 never(u32 x) { return unused(x, key); }
u32 entry(u32 x) { return keeps_its_keys(x, key) + learns_its_tables(x, T); }
#endif
