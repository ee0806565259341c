// Lookups whose results would not fit in the registers move to their uses.

// DEFINE: %{cc} = %compile -mcrypto-ext=sbox -Rpass=xcrypt-order-lookups -o /dev/null
// RUN: %{cc} 2>&1 | FileCheck %s --implicit-check-not=remark:

#include "Inputs/common.h"

extern const u8 A[256], B[256], C[256];

#define UNROLLED _Pragma("clang loop unroll(full)")
#define AT(r) s[((i & 12) + 5 * ((i + (r)) & 3)) & 15]
#define ROUNDS(name, count, between)                                           \
  void name(u8 s[restrict 16], const u8 *key, int rounds, volatile u8 *port) { \
    for (; rounds > 0; rounds--, key += 16) {                                  \
      u8 t[16];                                                                \
      UNROLLED for (int i = 0; i < (count); i++) t[i] =                        \
          A[AT(0)] ^ B[AT(1)] ^ C[AT(2)] ^ C[AT(3)];                           \
      between;                                                                 \
      UNROLLED for (int i = 0; i < (count); i++) s[i] = t[i] ^ key[i];         \
    }                                                                          \
  }

// CHECK: [[#@LINE+1]]:{{.*}} remark: lookups moved next to their uses
ROUNDS(crowded, 16, )

// No read passes an effect.
ROUNDS(with_effect, 16, *port = 0)

ROUNDS(roomy, 4, )
