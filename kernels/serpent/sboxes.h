// Serpent's S-boxes and their inverses as Boolean circuits, applied to the 32
// columns of four words at once. Word 0 holds the least significant bits.

#ifndef KERNELS_SERPENT_SBOXES_H
#define KERNELS_SERPENT_SBOXES_H

#include <stdint.h>

static inline void serpent_s0(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = a ^ ~(d ^ ~c);
  uint32_t t1 = a | d;
  x[3] = b ^ (c ^ t1);
  uint32_t t2 = c & t0;
  x[0] = t0 ^ (x[3] | (a ^ ~t2));
  x[1] = t0 ^ ((d ^ ~t2) | ~x[3]);
  x[2] = b ^ (t1 & (x[0] | x[1]));
}

static inline void serpent_s1(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ ~(b & ~a);
  x[2] = c ^ t0;
  uint32_t t1 = a ^ b;
  uint32_t t2 = t1 & ~d;
  uint32_t t3 = (c & ~b) ^ (x[2] & ~t2);
  x[3] = a ^ t3;
  x[1] = c ^ (t3 ^ (t1 & ~t0));
  x[0] = b ^ (t2 ^ (x[3] | ~x[1]));
}

static inline void serpent_s2(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ ~(a | ~c);
  x[0] = b ^ t0;
  uint32_t t1 = c ^ ~t0;
  x[3] = (c ^ ~a) ^ (b & t1);
  uint32_t t2 = b ^ (d | a);
  x[1] = t1 ^ (x[3] & ~t2);
  x[2] = t1 ^ (x[3] | ~t2);
}

static inline void serpent_s3(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ (c | ~b);
  uint32_t t1 = (a | ~b) & ~t0;
  uint32_t t2 = c ^ t1;
  x[2] = a ^ t2;
  uint32_t t3 = b ^ (a | c);
  x[1] = t2 ^ (t3 | ~t0);
  uint32_t t4 = t3 & (a | ~d);
  x[3] = t1 ^ t4;
  x[0] = t4 ^ (t2 & (a ^ ~x[1]));
}

static inline void serpent_s4(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = a ^ d;
  uint32_t t1 = c ^ ~(a | ~d);
  x[3] = t0 ^ (b | t1);
  x[0] = t1 ^ (t0 | ~b);
  uint32_t t2 = x[0] & (d ^ ~t1);
  x[2] = b ^ (t0 ^ ~t2);
  x[1] = a ^ (t1 ^ ~(t2 | ~x[2]));
}

static inline void serpent_s5(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = (c ^ b) ^ (a & ~d);
  x[3] = d ^ ((c & a) | ~t0);
  uint32_t t1 = a ^ d;
  x[0] = t0 ^ (b | ~t1);
  uint32_t t2 = b ^ (x[0] & ~d);
  x[1] = a ^ t2;
  x[2] = (t0 | t2) & ~(b & ~t1);
}

static inline void serpent_s6(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = b ^ d;
  uint32_t t1 = c ^ ~(a & d);
  x[1] = b ^ t1;
  uint32_t t2 = a ^ ~t0;
  uint32_t t3 = x[1] | t2;
  uint32_t t4 = t1 | ~t3;
  x[3] = (a | ~t0) ^ t4;
  x[0] = a ^ (t4 ^ (t0 & t1));
  x[2] = t2 ^ ((d ^ ~t3) | ~t1);
}

static inline void serpent_s7(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ (b | ~c);
  uint32_t t1 = a & t0;
  x[3] = (b ^ c) ^ t1;
  uint32_t t2 = a ^ ~(t0 & ~c);
  x[0] = t0 ^ (t2 & ~x[3]);
  uint32_t t3 = (t1 ^ t2) | ~x[3];
  x[2] = t0 ^ t3;
  x[1] = c ^ (t3 ^ ~(t2 & x[0]));
}

static inline void serpent_inverse_s0(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ ~(a | b);
  x[2] = c ^ t0;
  uint32_t t1 = a ^ b;
  uint32_t t2 = d | t1;
  uint32_t t3 = (a & c) ^ (x[2] | ~t2);
  x[3] = b ^ t3;
  x[0] = c ^ (t3 ^ (t1 | ~t0));
  x[1] = a ^ (t2 ^ ~(x[3] & x[0]));
}

static inline void serpent_inverse_s1(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ c;
  uint32_t t1 = t0 ^ ~a;
  x[3] = t1 ^ ~(b & d);
  uint32_t t2 = (c | t1) & ~(b ^ ~(d | t1));
  x[0] = t0 ^ t2;
  x[1] = t2 ^ ((b ^ d) | ~a);
  x[2] = c ^ (x[3] ^ ~(x[1] & ~x[0]));
}

static inline void serpent_inverse_s2(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = b & ~d;
  x[0] = a ^ (t0 ^ (c & ~b));
  x[2] = ((a & d) | ~c) ^ ((a | d) & ~b);
  uint32_t t1 = t0 ^ ~(x[2] ^ ~(c | ~d));
  x[1] = a ^ t1;
  x[3] = t1 ^ (x[2] & ~x[0]);
}

static inline void serpent_inverse_s3(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = a ^ (c | ~b);
  uint32_t t1 = t0 & ~d;
  x[0] = (c ^ ~b) ^ t1;
  uint32_t t2 = d ^ ~(t0 & ~b);
  x[3] = t0 ^ (t2 | ~x[0]);
  uint32_t t3 = (t1 ^ t2) & ~x[0];
  x[1] = t0 ^ t3;
  x[2] = b ^ (t3 ^ ~(t2 | x[3]));
}

static inline void serpent_inverse_s4(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = c ^ (b | ~a);
  x[3] = (b ^ ~a) ^ (d | t0);
  x[1] = t0 ^ ((c | ~a) & ~d);
  x[0] = d ^ (x[3] ^ (x[1] | ~a));
  x[2] = a ^ ((c & ~x[1]) | ~(d | x[3]));
}

static inline void serpent_inverse_s5(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = c ^ ~(a & d);
  uint32_t t1 = d ^ ~(t0 | ~b);
  x[0] = a ^ t1;
  x[3] = t0 ^ (b & ~(a & ~c));
  x[1] = b ^ (t1 ^ (a & x[3]));
  x[2] = a ^ ((c & ~x[3]) ^ (b & x[0]));
}

static inline void serpent_inverse_s6(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = d ^ (a | ~c);
  x[1] = b ^ t0;
  uint32_t t1 = a ^ ~c;
  uint32_t t2 = (a & ~b) ^ ~((t1 | ~b) & ~t0);
  x[0] = c ^ t2;
  x[3] = b ^ (t2 ^ (t0 & ~t1));
  x[2] = t0 ^ ~(x[0] & x[3]);
}

static inline void serpent_inverse_s7(uint32_t x[4]) {
  uint32_t a = x[0], b = x[1], c = x[2], d = x[3];
  uint32_t t0 = a & b;
  uint32_t t1 = t0 | ~d;
  x[0] = a ^ (c ^ ~((c | b) & t1));
  uint32_t t2 = d & (a | b);
  x[3] = (c | t0) ^ t2;
  x[2] = b ^ (c ^ ((c & ~a) | ~t1));
  x[1] = a ^ ((d ^ ~x[3]) | ~(b ^ ~t2));
}

#endif
