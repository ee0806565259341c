// GF(2^163) in the polynomial basis of x^163 + x^7 + x^6 + x^3 + 1. A result
// may take the place of an operand.

#ifndef KERNELS_PUBLIC_KEY_FIELD_H
#define KERNELS_PUBLIC_KEY_FIELD_H

#include "public-key/limb.h"

enum {
  FIELD_BITS = 163,
  FIELD_BYTES = (FIELD_BITS + 7) / 8,
  FIELD_LIMBS = LIMBS_FOR(FIELD_BITS),
};

typedef limb element[FIELD_LIMBS];

/// A program takes these two from field_schoolbook.c or from field_comb.c.
void field_multiply(element r, const element a, const element b);
void field_square(element r, const element a);

static inline void field_add(element r, const element a, const element b) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    COUNT_LIMB_OPERATION();
    r[i] = a[i] ^ b[i];
  }
}

/// The product c is low + high * x^163 = low + high * (x^7 + x^6 + x^3 + 1).
static inline void field_reduce(element r, const limb c[2 * FIELD_LIMBS]) {
  enum { TOP = FIELD_LIMBS - 1, TOP_BITS = FIELD_BITS % LIMB_BITS };
  const limb top_mask = ((limb)1 << TOP_BITS) - 1;
  limb carry = 0;
  for (int i = 0; i < FIELD_LIMBS; i++) {
    COUNT_LIMB_OPERATION();
    limb low = i < TOP ? c[i] : c[i] & top_mask;
    limb high = c[TOP + i] >> TOP_BITS | c[TOP + i + 1]
                                             << (LIMB_BITS - TOP_BITS);
    r[i] = low ^ high << 7 ^ high << 6 ^ high << 3 ^ high ^ carry;
    carry = high >> (LIMB_BITS - 7) ^ high >> (LIMB_BITS - 6) ^
            high >> (LIMB_BITS - 3);
  }
  // That leaves six bits too many.
  limb high = r[TOP] >> TOP_BITS;
  r[0] ^= high << 7 ^ high << 6 ^ high << 3 ^ high;
  r[TOP] &= top_mask;
}

#endif
