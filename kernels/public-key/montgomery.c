#include "public-key/montgomery.h"

#include <string.h>

int modulus_init(modulus *m, const uint8_t *bytes, size_t count) {
  *m = (modulus){.bytes = count, .size = LIMBS_FOR(8 * count), .r = {1}};
  number_load(m->value, bytes, count);
  if (m->value[0] % 2 == 0 || number_bits(m->value, m->size) < 2)
    return -1;

  // Each step of Newton's iteration doubles the number of bits that are right.
  limb inverse = 1;
  for (int bits = 1; bits < LIMB_BITS; bits *= 2)
    inverse *= 2 - m->value[0] * inverse;
  m->minus_inverse = -inverse;

  for (size_t i = 0; i < m->size * LIMB_BITS; i++)
    modular_add(m, m->r, m->r, m->r);
  memcpy(m->r_squared, m->r, sizeof m->r);
  for (size_t i = 0; i < m->size * LIMB_BITS; i++)
    modular_add(m, m->r_squared, m->r_squared, m->r_squared);
  return 0;
}

int modular_load(const modulus *m, limb *x, const uint8_t *bytes) {
  number_load(x, bytes, m->bytes);
  return number_compare(x, m->value, m->size) < 0 ? 0 : -1;
}

int modular_load_nonzero(const modulus *m, limb *x, const uint8_t *bytes) {
  return modular_load(m, x, bytes) == 0 && number_bits(x, m->size) ? 0 : -1;
}

// Multiplication and reduction alternate limb by limb ("coarsely integrated
// operand scanning"), so t stays below 2m between the rows.
void montgomery_multiply(const modulus *m, limb *r, const limb *a,
                         const limb *b) {
  size_t size = m->size;
  limb t[MAX_LIMBS + 1];
  memset(t, 0, (size + 1) * sizeof(limb));
  for (size_t i = 0; i < size; i++) {
    limb carry = 0;
    for (size_t j = 0; j < size; j++)
      t[j] = multiply_add(b[j], a[i], t[j], &carry);
    t[size] = add_with_carry(t[size], 0, &carry);
    limb overflow = carry;

    // t + u * m ends in a zero limb, which is dropped.
    limb u = t[0] * m->minus_inverse;
    carry = 0;
    multiply_add(m->value[0], u, t[0], &carry);
    for (size_t j = 1; j < size; j++)
      t[j - 1] = multiply_add(m->value[j], u, t[j], &carry);
    t[size - 1] = add_with_carry(t[size], 0, &carry);
    t[size] = overflow + carry;
  }
  if (t[size] || number_compare(t, m->value, size) >= 0)
    number_subtract(r, t, m->value, size);
  else
    memcpy(r, t, size * sizeof(limb));
}

void modular_add(const modulus *m, limb *r, const limb *a, const limb *b) {
  if (number_add(r, a, b, m->size) || number_compare(r, m->value, m->size) >= 0)
    number_subtract(r, r, m->value, m->size);
}

void modular_subtract(const modulus *m, limb *r, const limb *a, const limb *b) {
  if (number_subtract(r, a, b, m->size))
    number_add(r, r, m->value, m->size);
}

// Horner's rule on the digits of x in base R.
void modular_reduce(const modulus *m, limb *r, const limb *x, size_t size) {
  memset(r, 0, m->size * sizeof(limb));
  while (size > 0) {
    size_t count = (size - 1) % m->size + 1;
    size -= count;
    number digit = {0};
    memcpy(digit, x + size, count * sizeof(limb));
    montgomery_multiply(m, digit, digit, m->r);
    montgomery_multiply(m, r, r, m->r_squared);
    modular_add(m, r, r, digit);
  }
}

void modular_multiply(const modulus *m, limb *r, const limb *a, const limb *b) {
  montgomery_multiply(m, r, a, b);
  montgomery_multiply(m, r, r, m->r_squared);
}

enum { MAX_WINDOW = 4 };

// Sliding windows, from the left. A short exponent does not repay a table.
void modular_power(const modulus *m, limb *r, const limb *base,
                   const limb *exponent, size_t size) {
  size_t bits = number_bits(exponent, size);
  size_t window = bits > 32 ? MAX_WINDOW : 1;

  number odd_powers[1 << (MAX_WINDOW - 1)], square;
  montgomery_multiply(m, odd_powers[0], base, m->r_squared);
  if (window > 1)
    montgomery_multiply(m, square, odd_powers[0], odd_powers[0]);
  for (int i = 1; i < 1 << (window - 1); i++)
    montgomery_multiply(m, odd_powers[i], odd_powers[i - 1], square);

  number power;
  memcpy(power, m->r, sizeof power);
  for (int first = 1; bits > 0; first = 0) {
    // The next window is a zero, or starts and ends with a one.
    size_t length = 1;
    if (number_bit(exponent, bits - 1))
      for (length = window < bits ? window : bits;
           !number_bit(exponent, bits - length);)
        length--;
    unsigned digit = 0;
    for (size_t i = 0; i < length; i++) {
      digit = 2 * digit + number_bit(exponent, --bits);
      if (!first)
        montgomery_multiply(m, power, power, power);
    }
    if (first)
      memcpy(power, odd_powers[digit / 2], m->size * sizeof(limb));
    else if (digit)
      montgomery_multiply(m, power, power, odd_powers[digit / 2]);
  }
  montgomery_multiply(m, r, power, (number){1});
}

// By Fermat's theorem, 1 / x = x^(m - 2).
void modular_invert(const modulus *m, limb *r, const limb *x) {
  number exponent;
  number_subtract(exponent, m->value, (number){2}, m->size);
  modular_power(m, r, x, exponent, m->size);
}
