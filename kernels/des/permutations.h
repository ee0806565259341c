// DES's initial permutation and its inverse. Each transposes the block as an
// 8 by 8 matrix of bits, in five exchanges between the halves. Between the two,
// the halves are rotated left by one bit.

#ifndef KERNELS_DES_PERMUTATIONS_H
#define KERNELS_DES_PERMUTATIONS_H

#include "common/words.h"

/// Exchanges the bits `mask` of b with the bits `mask << shift` of a.
static inline void exchange_bits(uint32_t *a, uint32_t *b, int shift,
                                 uint32_t mask) {
  uint32_t difference = (*a >> shift ^ *b) & mask;
  *a ^= difference << shift;
  *b ^= difference;
}

static inline void des_initial_permutation(uint32_t *l, uint32_t *r) {
  exchange_bits(l, r, 4, 0x0f0f0f0f);
  exchange_bits(l, r, 16, 0x0000ffff);
  exchange_bits(r, l, 2, 0x33333333);
  exchange_bits(r, l, 8, 0x00ff00ff);
  exchange_bits(l, r, 1, 0x55555555);
  *l = rotl32(*l, 1);
  *r = rotl32(*r, 1);
}

static inline void des_final_permutation(uint32_t *l, uint32_t *r) {
  *l = rotr32(*l, 1);
  *r = rotr32(*r, 1);
  exchange_bits(l, r, 1, 0x55555555);
  exchange_bits(r, l, 8, 0x00ff00ff);
  exchange_bits(r, l, 2, 0x33333333);
  exchange_bits(l, r, 16, 0x0000ffff);
  exchange_bits(l, r, 4, 0x0f0f0f0f);
}

#endif
