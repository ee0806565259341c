// The limb, which is the machine word of the public-key kernels, and the
// arithmetic on single limbs. LIMB_BITS is 32, 64 or 128, and by default the
// widest of the first two whose products the compiler has a type for.
//
// These kernels are benchmarks, not for production use: they branch on secrets,
// add no padding, and take their random numbers from the caller.

#ifndef KERNELS_PUBLIC_KEY_LIMB_H
#define KERNELS_PUBLIC_KEY_LIMB_H

#include <stdint.h>

#ifndef LIMB_BITS
#ifdef __SIZEOF_INT128__
#define LIMB_BITS 64
#else
#define LIMB_BITS 32
#endif
#endif

#if LIMB_BITS == 32
typedef uint32_t limb;
typedef uint64_t double_limb;
#elif LIMB_BITS == 64 && defined(__SIZEOF_INT128__)
typedef uint64_t limb;
typedef unsigned __int128 double_limb;
#elif LIMB_BITS == 64 || LIMB_BITS == 128
typedef unsigned _BitInt(LIMB_BITS) limb;
typedef unsigned _BitInt(2 * LIMB_BITS) double_limb;
#else
#error "LIMB_BITS must be 32, 64 or 128"
#endif

#define LIMBS_FOR(bits) (((bits) + LIMB_BITS - 1) / LIMB_BITS)

// No core has 128-bit limbs to time, but their operations can be counted.
#ifdef COUNT_LIMB_OPERATIONS
extern unsigned long limb_operations;
#define COUNT_LIMB_OPERATION() (limb_operations++)
#else
#define COUNT_LIMB_OPERATION() ((void)0)
#endif

/// The low limb of a + b + *carry. The high limb goes to *carry.
static inline limb add_with_carry(limb a, limb b, limb *carry) {
  COUNT_LIMB_OPERATION();
  double_limb sum = (double_limb)a + b + *carry;
  *carry = (limb)(sum >> LIMB_BITS);
  return (limb)sum;
}

/// The low limb of a - b - *borrow. *borrow becomes 1 if that is negative.
static inline limb subtract_with_borrow(limb a, limb b, limb *borrow) {
  COUNT_LIMB_OPERATION();
  double_limb difference = (double_limb)a - b - *borrow;
  *borrow = (limb)(difference >> LIMB_BITS) & 1;
  return (limb)difference;
}

/// The low limb of a * b + c + *carry. The high limb goes to *carry.
static inline limb multiply_add(limb a, limb b, limb c, limb *carry) {
  COUNT_LIMB_OPERATION();
  double_limb sum = (double_limb)a * b + c + *carry;
  *carry = (limb)(sum >> LIMB_BITS);
  return (limb)sum;
}

/// The product of two polynomials over GF(2).
static inline double_limb carryless_multiply(limb a, limb b) {
  COUNT_LIMB_OPERATION();
  double_limb product = 0;
  for (int i = 0; i < LIMB_BITS; i++)
    if (b >> i & 1)
      product ^= (double_limb)a << i;
  return product;
}

#endif
