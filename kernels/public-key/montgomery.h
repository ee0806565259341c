// Arithmetic modulo an odd number m of up to 1024 bits, on Montgomery
// multiplication. Operands and results are less than m and have as many limbs.
// A result may take the place of an operand.

#ifndef KERNELS_PUBLIC_KEY_MONTGOMERY_H
#define KERNELS_PUBLIC_KEY_MONTGOMERY_H

#include "public-key/number.h"

/// R is 2^(size * LIMB_BITS).
typedef struct {
  size_t bytes, size;
  number value;
  /// R and R^2 mod m.
  number r, r_squared;
  /// -1 / m mod 2^LIMB_BITS.
  limb minus_inverse;
} modulus;

/// Returns 0, or -1 unless the number is odd and greater than 1.
int modulus_init(modulus *m, const uint8_t *bytes, size_t count);

/// These read m->bytes bytes, and return 0, or -1 for a number out of range.
int modular_load(const modulus *m, limb *x, const uint8_t *bytes);
int modular_load_nonzero(const modulus *m, limb *x, const uint8_t *bytes);

/// a * b / R mod m, where a only has to be less than R.
void montgomery_multiply(const modulus *m, limb *r, const limb *a,
                         const limb *b);

void modular_add(const modulus *m, limb *r, const limb *a, const limb *b);
void modular_subtract(const modulus *m, limb *r, const limb *a, const limb *b);

/// x mod m for any x of `size` limbs, which r must not overlap.
void modular_reduce(const modulus *m, limb *r, const limb *x, size_t size);
void modular_multiply(const modulus *m, limb *r, const limb *a, const limb *b);
/// The exponent has `size` limbs.
void modular_power(const modulus *m, limb *r, const limb *base,
                   const limb *exponent, size_t size);
/// For a prime m.
void modular_invert(const modulus *m, limb *r, const limb *x);

#endif
