// Field multiplication as it is done without a carry-less multiplier: López and
// Dahab's left-to-right comb with windows of four bits. It is the fair baseline
// for such a multiplier.

#include "public-key/field.h"

enum { WINDOW = 4 };

static inline void shift_left(limb *r, const limb *x, int size, int bits) {
  for (int i = size - 1; i > 0; i--)
    r[i] = x[i] << bits | x[i - 1] >> (LIMB_BITS - bits);
  r[0] = x[0] << bits;
}

void field_multiply(element r, const element a, const element b) {
  // u * b for each polynomial u of the window. The top limb has room for it.
  element multiples[1 << WINDOW];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    multiples[0][i] = 0;
    multiples[1][i] = b[i];
  }
  for (int u = 2; u < 1 << WINDOW; u += 2) {
    shift_left(multiples[u], multiples[u / 2], FIELD_LIMBS, 1);
    field_add(multiples[u + 1], multiples[u], b);
  }

  limb c[2 * FIELD_LIMBS] = {0};
  for (int bit = LIMB_BITS - WINDOW; bit >= 0; bit -= WINDOW) {
    for (int i = 0; i < FIELD_LIMBS; i++)
      field_add(c + i, c + i, multiples[a[i] >> bit & ((1 << WINDOW) - 1)]);
    if (bit > 0)
      shift_left(c, c, 2 * FIELD_LIMBS, WINDOW);
  }
  field_reduce(r, c);
}

/// Puts a zero above each bit of half a limb.
static inline limb spread(limb x) {
  for (int step = LIMB_BITS / 4; step > 0; step /= 2)
    x = (x | x << step) & ~(limb)0 / (((limb)1 << step) + 1);
  return x;
}

void field_square(element r, const element a) {
  limb c[2 * FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    c[2 * i] = spread(a[i] << LIMB_BITS / 2 >> LIMB_BITS / 2);
    c[2 * i + 1] = spread(a[i] >> LIMB_BITS / 2);
  }
  field_reduce(r, c);
}
