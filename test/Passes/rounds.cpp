// Rounds become Zkne, Zknd, Zksed and Zvkned, and near misses do not.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mtune=cx-1w -mno-scalar-strict-align \
// DEFINE:   -fverify-intermediate-code -fconstexpr-steps=9999999 -S -o - %s
// DEFINE: %{rv64} = %{cc} -march=rv64gc_zbb_zkn_zks
// DEFINE: %{rv32} = %{cc} %rv32 -march=rv32imc_zbb_zkn_zks
// RUN: %{rv64} -Rpass=xcrypt-rounds -Rpass-missed=xcrypt-rounds 2>%t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,RV64,SM4
// RUN: FileCheck %s --check-prefix=REMARK < %t
// RUN: %{rv32} | FileCheck %s --check-prefixes=CHECK,RV32,SM4
// RUN: %{cc} -march=rv64gcv_zvkned | FileCheck %s --check-prefixes=CHECK,VECTOR
// RUN: %{rv64} -mcrypto-ext | FileCheck %s --check-prefix=BOTH
// RUN: %{rv32} -mcrypto-ext -mtune=cx-4w | FileCheck %s --check-prefix=WIDE

// What is not selected is left exactly as it was.
// RUN: %{rv64} -DMISSES_ONLY -fno-crypto-idioms -emit-llvm -o %t.ll
// RUN: sed s/+no-crypto-idioms/+crypto-idioms/ %t.ll > %t.on.ll
// RUN: opt -S -passes=verify %t.on.ll > %t.before
// RUN: opt -S -passes=xcrypt-rounds %t.on.ll | grep -v -e ^declare -e ^attributes -e '^; F' -e '^$' > %t.after
// RUN: grep -v -e ^declare -e ^attributes -e '^; F' -e '^$' %t.before | diff - %t.after

#include "Inputs/boxes.h"

constexpr u32 column(u8 s, u8 twice = 2) {
  return times(s, twice) | s << 8 | s << 16 | u32(times(s, 3)) << 24;
}
static constexpr Table<u32> good([](u8 x) { return column(aes(x)); });
static constexpr Table<u32> entry([](u8 x) {
  return column(aes(x)) ^ (x == 200) << 9;
});
static constexpr Table<u32> factor([](u8 x) { return column(aes(x), 4); });

template <const Table<u32> &T, int Wire = 3>
__attribute__((always_inline)) inline void rounds(u32 *state, const u32 *key,
                                                  int n) {
  u32 s[4] = {state[0], state[1], state[2], state[3]}, t[4];
  for (; n; n--, key += 4) {
    for (int c = 0; c < 4; c++)
      t[c] = T[s[c]] ^ rol(T[s[(c + 1) % 4] >> 8], 8) ^
             rol(T[s[(c + 2) % 4] >> 16], 16) ^
             rol(T[s[(c + (c ? 3 : Wire)) % 4] >> 24], 24) ^ key[c];
    __builtin_memcpy(s, t, 16);
  }
  __builtin_memcpy(state, s, 16);
}

extern "C" {

#ifndef MISSES_ONLY
// CHECK-LABEL: {{^}}words:
// RV64-COUNT-2: aes64esm
// RV32-COUNT-16: aes32esmi
// VECTOR: vaesem.vv
// CHECK-NOT: good
// CHECK: .size
// REMARK-DAG: round selected as aes64esm
// BOTH-LABEL: {{^}}words:
// BOTH: aes64esm
// With one unit, sixteen instructions take longer than the lookups.
// WIDE-LABEL: {{^}}words:
// WIDE-NOT: aes32
// WIDE: cx.{{sbox|ptlux}}
void words(u32 *state, const u32 *key, int n) { rounds<good>(state, key, n); }

static constexpr Table<u8> box(aes), box4(sm4);
static constexpr Table<u32> other([](u8 x) { return x * x * 0x9e3779b9u; });

// The key may overlap the state, and then the old code runs.
// CHECK-LABEL: {{^}}in_place:
// RV64-COUNT-2: aes64es
// RV32-COUNT-16: aes32esi
// VECTOR: vaesef.vv
// CHECK: tail in_place.overlap
void in_place(u8 *s, const u8 *key, int n) {
  for (int i = 0; i < 16; i++)
    s[i] ^= key[i];
  for (int i = 0; i < 16; i++)
    s[i] = box[s[i]] ^ key[16 + i];
}

// SM4-LABEL: {{^}}feistel:
// SM4-COUNT-4: sm4ed
// SM4-NOT: box4
// SM4: .size
u32 feistel(u32 a, u32 b, const u32 *key, int n) {
  for (; n; n--) {
    u32 x = b ^ *key++;
    x = box4[x] | box4[x >> 8] << 8 | box4[x >> 16] << 16 |
        u32(box4[x >> 24]) << 24;
    x ^= a ^ rol(x, 2) ^ rol(x, 10) ^ rol(x, 18) ^ rol(x, 24);
    a = b;
    b = x;
  }
  return b;
}

// BOTH-LABEL: {{^}}mixed:
// BOTH: # =>This Inner Loop Header
// BOTH-DAG: aes64esm
// BOTH-DAG: cx.ptlu
// BOTH: .size
u32 mixed(u32 *__restrict state, const u32 *key, u32 x, unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    rounds<good>(state, key + 4 * i, 1);
    x = other[x] ^ rol(other[x >> 8], 8) ^ rol(other[x >> 16], 16) ^
        rol(other[x >> 24], 24) ^ i;
  }
  return x;
}
#endif

// CHECK-LABEL: {{^}}one_entry:
// CHECK-NOT: aes
// CHECK: .size
// REMARK-DAG: round left alone: its table is not an affine image of an instruction's S-box in all 256 entries
void one_entry(u32 *state, const u32 *key, int n) {
  rounds<entry>(state, key, n);
}

// CHECK-LABEL: {{^}}one_coefficient:
// CHECK-NOT: aes
// CHECK: .size
// REMARK-DAG: round left alone: no instruction mixes the S-box's outputs as this does
void one_coefficient(u32 *state, const u32 *key, int n) {
  rounds<factor>(state, key, n);
}

// REMARK-DAG: round left alone: the entries of filled are not known at compile time; {{.*}} make it const
u32 filled[256];
u32 writable(u32 x) {
  return filled[x & 255] ^ filled[x >> 8 & 255] ^ filled[x >> 16 & 255] ^
         filled[x >> 24];
}

#ifndef MISSES_ONLY
// Each column is still one of AES, but they no longer make a whole step.
// CHECK-LABEL: {{^}}one_wire:
// VECTOR-NOT: vaes
// CHECK: .size
void one_wire(u32 *state, const u32 *key, int n) {
  rounds<good, 1>(state, key, n);
}
#endif
}
