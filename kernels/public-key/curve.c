#include "public-key/curve.h"

#include <string.h>

static const uint8_t B[FIELD_BYTES] = {
    0x02, 0x0a, 0x60, 0x19, 0x07, 0xb8, 0xc9, 0x53, 0xca, 0x14, 0x81,
    0xeb, 0x10, 0x51, 0x2f, 0x78, 0x74, 0x4a, 0x32, 0x05, 0xfd};
static const uint8_t G[POINT_BYTES] = {
    0x03, 0xf0, 0xeb, 0xa1, 0x62, 0x86, 0xa2, 0xd5, 0x7e, 0xa0, 0x99,
    0x11, 0x68, 0xd4, 0x99, 0x46, 0x37, 0xe8, 0x34, 0x3e, 0x36, 0x00,
    0xd5, 0x1f, 0xbc, 0x6c, 0x71, 0xa0, 0x09, 0x4f, 0xa2, 0xcd, 0xd5,
    0x45, 0xb1, 0x1c, 0x5c, 0x0c, 0x79, 0x73, 0x24, 0xf1};
static const uint8_t N[FIELD_BYTES] = {
    0x04, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02,
    0x92, 0xfe, 0x77, 0xe7, 0x0c, 0x12, 0xa4, 0x23, 0x4c, 0x33};

static const element ONE = {1};

static int equal(const element a, const element b) {
  return number_compare(a, b, FIELD_LIMBS) == 0;
}

static int is_zero(const element a) { return equal(a, (element){0}); }

// 1 / a is the square of a^(2^162 - 1). Itoh and Tsujii build that up as
// t = a^(2^k - 1), doubling k or adding one by the bits of 162.
static void invert(element r, const element a) {
  element t, u;
  memcpy(t, a, sizeof t);
  for (int k = 1, bit = 6; bit >= 0; bit--) {
    field_square(u, t);
    for (int i = 1; i < k; i++)
      field_square(u, u);
    field_multiply(t, t, u);
    k = (FIELD_BITS - 1) >> bit;
    if (k % 2) {
      field_square(t, t);
      field_multiply(t, t, a);
    }
  }
  field_square(r, t);
}

void curve_init(curve *c) {
  *c = (curve){0};
  number_load(c->b, B, FIELD_BYTES);
  number_load(c->g.x, G, FIELD_BYTES);
  number_load(c->g.y, G + FIELD_BYTES, FIELD_BYTES);
  modulus_init(&c->n, N, FIELD_BYTES);
}

int point_load(const curve *c, point *p, const uint8_t *bytes) {
  p->infinite = 0;
  number_load(p->x, bytes, FIELD_BYTES);
  number_load(p->y, bytes + FIELD_BYTES, FIELD_BYTES);
  if (is_zero(p->x) || number_bits(p->x, FIELD_LIMBS) > FIELD_BITS ||
      number_bits(p->y, FIELD_LIMBS) > FIELD_BITS)
    return -1;

  // (y + x) * y = (x + 1) * x^2 + b
  element left, right, square;
  field_add(left, p->y, p->x);
  field_multiply(left, left, p->y);
  field_square(square, p->x);
  field_add(right, p->x, ONE);
  field_multiply(right, right, square);
  field_add(right, right, c->b);
  return equal(left, right) ? 0 : -1;
}

int point_store(uint8_t *bytes, const point *p) {
  if (p->infinite)
    return -1;
  number_store(bytes, p->x, FIELD_BYTES);
  number_store(bytes + FIELD_BYTES, p->y, FIELD_BYTES);
  return 0;
}

void point_negate(point *r, const point *p) {
  *r = *p;
  field_add(r->y, r->y, r->x);
}

void point_add(point *r, const point *p, const point *q) {
  if (p->infinite || q->infinite) {
    *r = p->infinite ? *q : *p;
    return;
  }
  element dx, slope, t;
  field_add(dx, p->x, q->x);
  if (!is_zero(dx)) {
    // (y1 + y2) / (x1 + x2)
    invert(t, dx);
    field_add(slope, p->y, q->y);
    field_multiply(slope, slope, t);
  } else if (equal(p->y, q->y) && !is_zero(p->x)) {
    // The tangent's: x + y / x
    invert(t, p->x);
    field_multiply(slope, p->y, t);
    field_add(slope, slope, p->x);
  } else {
    *r = (point){.infinite = 1};
    return;
  }

  // x = slope^2 + slope + x1 + x2 + 1, and y = slope * (x1 + x) + x + y1
  point sum = {0};
  field_square(sum.x, slope);
  field_add(sum.x, sum.x, slope);
  field_add(sum.x, sum.x, dx);
  field_add(sum.x, sum.x, ONE);
  field_add(t, p->x, sum.x);
  field_multiply(sum.y, slope, t);
  field_add(sum.y, sum.y, sum.x);
  field_add(sum.y, sum.y, p->y);
  *r = sum;
}

/// A point on the ladder, known only by its x coordinate, as x / z.
typedef struct {
  element x, z;
} rung;

/// p += q, where the two differ by a point with the coordinate x.
static void rung_add(rung *p, const rung *q, const element x) {
  element s, t;
  field_multiply(s, p->x, q->z);
  field_multiply(t, q->x, p->z);
  field_add(p->z, s, t);
  field_square(p->z, p->z);
  field_multiply(s, s, t);
  field_multiply(t, x, p->z);
  field_add(p->x, s, t);
}

/// (x, z) becomes (x^4 + b * z^4, x^2 * z^2).
static void rung_double(rung *p, const element b) {
  element s, t;
  field_square(s, p->x);
  field_square(t, p->z);
  field_multiply(p->z, s, t);
  field_square(s, s);
  field_square(t, t);
  field_multiply(t, t, b);
  field_add(p->x, s, t);
}

/// The whole point of `low`, given that high = low + p.
static void recover(point *r, const rung *low, const rung *high,
                    const point *p) {
  if (is_zero(low->z)) {
    *r = (point){.infinite = 1};
    return;
  }
  if (is_zero(high->z)) {
    point_negate(r, p);
    return;
  }
  // With d = 1 / (x z1 z2), the coordinates are x3 = x1 x z2 d and
  // y + (x + x3) ((x1 + x z1) (x2 + x z2) + (x^2 + y) z1 z2) d.
  point result = {0};
  element d, s, t, zz;
  field_multiply(zz, low->z, high->z);
  field_multiply(d, p->x, zz);
  invert(d, d);
  field_multiply(s, p->x, high->z);
  field_multiply(result.x, low->x, s);
  field_multiply(result.x, result.x, d);

  field_add(s, s, high->x);
  field_multiply(t, p->x, low->z);
  field_add(t, t, low->x);
  field_multiply(s, s, t);
  field_square(t, p->x);
  field_add(t, t, p->y);
  field_multiply(t, t, zz);
  field_add(s, s, t);
  field_add(t, p->x, result.x);
  field_multiply(s, s, t);
  field_multiply(s, s, d);
  field_add(result.y, s, p->y);
  *r = result;
}

// Montgomery's ladder in the form of López and Dahab. With j the bits of k so
// far, the rungs are j * p and (j + 1) * p.
void point_multiply(const curve *c, point *r, const limb *k, const point *p) {
  rung ladder[2] = {{.x = {1}}, {.z = {1}}};
  memcpy(ladder[1].x, p->x, sizeof p->x);
  for (size_t i = number_bits(k, c->n.size); i-- > 0;) {
    unsigned bit = number_bit(k, i);
    rung_add(&ladder[!bit], &ladder[bit], p->x);
    rung_double(&ladder[bit], c->b);
  }
  recover(r, &ladder[0], &ladder[1], p);
}
