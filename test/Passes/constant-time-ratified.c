// The ratified instructions take constant time, and their results stay secret.

// DEFINE: %{cc} = clang -O2 -fcrypto-idioms -mcrypto-ext-constant-time -S -o /dev/null \
// DEFINE:   -menable-experimental-extensions -Xclang -verify %s
// RUN: %{cc} -march=rv64gc_zkn_zks_zve32x_zvl128b_zvkb_zvkned
// RUN: %{cc} -march=rv32imc_zkn_zks_zve32x_zvl128b_zvkb_zvkned %rv32

#include "Inputs/common.h"

static inline unsigned long mix(unsigned long x, unsigned long k) {
#if __riscv_xlen == 64
  x = __builtin_riscv_aes64esm(__builtin_riscv_aes64es(x, k), k);
  x = __builtin_riscv_aes64dsm(__builtin_riscv_aes64ds(x, k), k);
  x = __builtin_riscv_aes64im(__builtin_riscv_aes64ks1i(x, 3));
  x = __builtin_riscv_sha512sum0(__builtin_riscv_sha512sig1(x));
  x = __builtin_riscv_clmul_64(__builtin_riscv_xperm8_64(k, x), k);
#else
  x = __builtin_riscv_aes32esmi(k, __builtin_riscv_aes32esi(k, x, 1), 2);
  x = __builtin_riscv_aes32dsmi(k, __builtin_riscv_aes32dsi(k, x, 3), 0);
  x = __builtin_riscv_sha512sum0r(__builtin_riscv_sha512sig1h(x, k), k);
  x = __builtin_riscv_clmul_32(__builtin_riscv_xperm8_32(k, x), k);
#endif
  x = __builtin_riscv_sm4ks(k, __builtin_riscv_sm4ed(k, x, 1), 2);
  x = __builtin_riscv_sm3p0(__builtin_riscv_sm3p1(x));
  return __builtin_riscv_sha256sum0(__builtin_riscv_sha256sig1(x));
}

unsigned long scalar(unsigned long x, unsigned long k) { return mix(x, k); }

u8 scalar_as_index(const u8 *t, unsigned long x) {
  return t[mix(x, 1)]; // expected-warning {{the address of a load depends on}}
}

#ifdef __riscv_zvkned
#pragma clang riscv intrinsic vector
typedef __rvv_uint32m1_t Block;

static inline Block mix_block(const u32 *state, const u32 *key) {
  Block x = __riscv_vle32_v_u32m1(state, 4), k = __riscv_vle32_v_u32m1(key, 4);
  x = __riscv_vaesef_vv(__riscv_vaesem_vv(x, k, 4), k, 4);
  x = __riscv_vaesdf_vv(__riscv_vaesdm_vv(x, k, 4), k, 4);
  return __riscv_vrev8(__riscv_vaesz(x, k, 4), 4);
}

void vector(u32 *state, const u32 *key) {
  __riscv_vse32(state, mix_block(state, key), 4);
}

u8 vector_as_index(const u8 *t, const u32 *state) {
  // expected-warning@+1 {{the address of a load depends on}}
  return t[__riscv_vmv_x(mix_block(state, state))];
}
#endif
