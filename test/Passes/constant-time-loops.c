// What the optimiser may make of a loop or a call neither hides a leak nor
// passes for one.

// DEFINE: %{cc} = %compile -o /dev/null -mcrypto-ext-constant-time \
// DEFINE:   -Xclang -verify -Xclang -verify-ignore-unexpected=remark
// RUN: %{cc} -march=rv64gc
// RUN: %{cc} -march=rv64gcv

#include "Inputs/common.h"

typedef __SIZE_TYPE__ size_t;
size_t wcslen(const __WCHAR_TYPE__ *);
void sincos(double, double *, double *);

size_t count_limbs(const u32 *secret) {
  size_t n = 0;
  while (secret[n]) // expected-warning {{a branch depends on}}
    n++;
  return n;
}

size_t count_bytes(const char *secret) {
  size_t n = 0;
  while (secret[n]) // expected-warning {{a branch depends on}}
    n++;
  return n;
}

size_t count_by_call(const __WCHAR_TYPE__ *secret) {
  return wcslen(secret) + 1; // expected-warning {{the memory that it reads}}
}

void both(double secret, double *out) {
  sincos(secret, out, out + 1); // expected-warning {{'both:secret'}}
}

void mask(u8 *restrict out, const u8 *a, const u8 *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = a[i] ^ b[i];
}

u8 differ(const u8 *a, const u8 *b, size_t n) {
  u8 any = 0;
  for (size_t i = 0; i < n; i++)
    any |= a[i] ^ b[i];
  return any;
}
