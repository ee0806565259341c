// Natural numbers as arrays of `size` limbs, the least significant first. As
// bytes they are big-endian.

#ifndef KERNELS_PUBLIC_KEY_NUMBER_H
#define KERNELS_PUBLIC_KEY_NUMBER_H

#include "public-key/limb.h"

#include <stddef.h>

enum { MAX_LIMBS = LIMBS_FOR(1024) };

typedef limb number[MAX_LIMBS];

/// Fills the LIMBS_FOR(8 * count) limbs of x.
void number_load(limb *x, const uint8_t *bytes, size_t count);
void number_store(uint8_t *bytes, const limb *x, size_t count);

static inline unsigned number_bit(const limb *x, size_t position) {
  return x[position / LIMB_BITS] >> position % LIMB_BITS & 1;
}

/// The length without leading zeros.
size_t number_bits(const limb *x, size_t size);
/// Negative, zero or positive, as a - b is.
int number_compare(const limb *a, const limb *b, size_t size);

/// These return the carry or the borrow. r may be a or b.
limb number_add(limb *r, const limb *a, const limb *b, size_t size);
limb number_subtract(limb *r, const limb *a, const limb *b, size_t size);

/// Adds a * b to the low `size` limbs of r, which grows to 2 * size limbs.
void number_add_product(limb *r, const limb *a, const limb *b, size_t size);

#endif
