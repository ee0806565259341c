// NIST's curve B-163 (FIPS 186): y^2 + xy = x^3 + x^2 + b over
// GF(2^163). A result may take the place of an operand.

#ifndef KERNELS_PUBLIC_KEY_CURVE_H
#define KERNELS_PUBLIC_KEY_CURVE_H

#include "public-key/field.h"
#include "public-key/montgomery.h"

/// As bytes, a point is x and y.
enum { POINT_BYTES = 2 * FIELD_BYTES };

typedef struct {
  int infinite;
  element x, y;
} point;

typedef struct {
  element b;
  /// The generator, and its prime order.
  point g;
  modulus n;
} curve;

void curve_init(curve *c);

/// Returns 0, or -1 for a point that is not on the curve or has order 2.
int point_load(const curve *c, point *p, const uint8_t *bytes);
/// Returns 0, or -1 for the point at infinity.
int point_store(uint8_t *bytes, const point *p);

void point_negate(point *r, const point *p);
void point_add(point *r, const point *p, const point *q);
/// k has as many limbs as n, and p is a point that point_load accepts.
void point_multiply(const curve *c, point *r, const limb *k, const point *p);

#endif
