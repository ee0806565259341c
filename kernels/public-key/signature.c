#include "public-key/signature.h"

static void load_digest(const modulus *q, limb *z, const uint8_t *digest) {
  number whole;
  number_load(whole, digest, DIGEST_BYTES);
  modular_reduce(q, z, whole, LIMBS_FOR(8 * DIGEST_BYTES));
}

int signature_make(const modulus *q, const limb *x, const limb *k,
                   const limb *commitment, size_t size, const uint8_t *digest,
                   uint8_t *signature) {
  // s = (z + x * r) / k
  number r, s, z, k_inverse;
  modular_reduce(q, r, commitment, size);
  load_digest(q, z, digest);
  modular_invert(q, k_inverse, k);
  modular_multiply(q, s, x, r);
  modular_add(q, s, s, z);
  modular_multiply(q, s, s, k_inverse);
  number_store(signature, r, q->bytes);
  number_store(signature + q->bytes, s, q->bytes);
  return number_bits(r, q->size) && number_bits(s, q->size) ? 0 : -1;
}

int signature_open(const modulus *q, const uint8_t *digest,
                   const uint8_t *signature, limb *u1, limb *u2) {
  number r, s, w, z;
  if (modular_load_nonzero(q, r, signature) ||
      modular_load_nonzero(q, s, signature + q->bytes))
    return -1;
  load_digest(q, z, digest);
  modular_invert(q, w, s);
  modular_multiply(q, u1, z, w);
  modular_multiply(q, u2, r, w);
  return 0;
}

int signature_check(const modulus *q, const limb *commitment, size_t size,
                    const uint8_t *signature) {
  number r, v;
  number_load(r, signature, q->bytes);
  modular_reduce(q, v, commitment, size);
  return number_compare(v, r, q->size) == 0 ? 0 : -1;
}
