// Field multiplication from the products of single limbs.

#include "public-key/field.h"

void field_multiply(element r, const element a, const element b) {
  limb c[2 * FIELD_LIMBS] = {0};
  for (int i = 0; i < FIELD_LIMBS; i++)
    for (int j = 0; j < FIELD_LIMBS; j++) {
      double_limb product = carryless_multiply(a[i], b[j]);
      c[i + j] ^= (limb)product;
      c[i + j + 1] ^= (limb)(product >> LIMB_BITS);
    }
  field_reduce(r, c);
}

// The cross terms cancel.
void field_square(element r, const element a) {
  limb c[2 * FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    double_limb square = carryless_multiply(a[i], a[i]);
    c[2 * i] = (limb)square;
    c[2 * i + 1] = (limb)(square >> LIMB_BITS);
  }
  field_reduce(r, c);
}
