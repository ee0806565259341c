#include "public-key/number.h"

#include <string.h>

void number_load(limb *x, const uint8_t *bytes, size_t count) {
  memset(x, 0, LIMBS_FOR(8 * count) * sizeof(limb));
  for (size_t i = 0; i < count; i++)
    x[i / sizeof(limb)] |= (limb)bytes[count - 1 - i] << i % sizeof(limb) * 8;
}

void number_store(uint8_t *bytes, const limb *x, size_t count) {
  for (size_t i = 0; i < count; i++)
    bytes[count - 1 - i] = x[i / sizeof(limb)] >> i % sizeof(limb) * 8;
}

size_t number_bits(const limb *x, size_t size) {
  while (size > 0 && x[size - 1] == 0)
    size--;
  size_t bits = size * LIMB_BITS;
  while (bits > 0 && !number_bit(x, bits - 1))
    bits--;
  return bits;
}

int number_compare(const limb *a, const limb *b, size_t size) {
  while (size-- > 0)
    if (a[size] != b[size])
      return a[size] < b[size] ? -1 : 1;
  return 0;
}

limb number_add(limb *r, const limb *a, const limb *b, size_t size) {
  limb carry = 0;
  for (size_t i = 0; i < size; i++)
    r[i] = add_with_carry(a[i], b[i], &carry);
  return carry;
}

limb number_subtract(limb *r, const limb *a, const limb *b, size_t size) {
  limb borrow = 0;
  for (size_t i = 0; i < size; i++)
    r[i] = subtract_with_borrow(a[i], b[i], &borrow);
  return borrow;
}

void number_add_product(limb *r, const limb *a, const limb *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    limb carry = 0;
    for (size_t j = 0; j < size; j++)
      r[i + j] = multiply_add(a[j], b[i], r[i + j], &carry);
    r[i + size] = carry;
  }
}
