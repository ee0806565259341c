#include "public-key/ec.h"

int ecdh_agree(const curve *c, const uint8_t *d, const uint8_t *peer,
               uint8_t *secret) {
  number key;
  point p;
  if (modular_load_nonzero(&c->n, key, d) || point_load(c, &p, peer))
    return -1;
  point_multiply(c, &p, key, &p);
  return point_store(secret, &p);
}

int ec_elgamal_encrypt(const curve *c, const uint8_t *q, const uint8_t *k,
                       const uint8_t *message, uint8_t *ciphertext) {
  number nonce;
  point key, m, c1, c2;
  if (point_load(c, &key, q) || modular_load_nonzero(&c->n, nonce, k) ||
      point_load(c, &m, message))
    return -1;
  point_multiply(c, &c1, nonce, &c->g);
  point_multiply(c, &c2, nonce, &key);
  point_add(&c2, &c2, &m);
  point_store(ciphertext, &c1);
  return point_store(ciphertext + POINT_BYTES, &c2);
}

int ec_elgamal_decrypt(const curve *c, const uint8_t *d,
                       const uint8_t *ciphertext, uint8_t *message) {
  number key;
  point c1, c2, m;
  if (modular_load_nonzero(&c->n, key, d) || point_load(c, &c1, ciphertext) ||
      point_load(c, &c2, ciphertext + POINT_BYTES))
    return -1;
  point_multiply(c, &m, key, &c1);
  point_negate(&m, &m);
  point_add(&m, &m, &c2);
  return point_store(message, &m);
}

int ecdsa_sign(const curve *c, const uint8_t *d, const uint8_t *k,
               const uint8_t *digest, uint8_t *signature) {
  number key, nonce;
  point commitment;
  if (modular_load_nonzero(&c->n, key, d) ||
      modular_load_nonzero(&c->n, nonce, k))
    return -1;
  point_multiply(c, &commitment, nonce, &c->g);
  return signature_make(&c->n, key, nonce, commitment.x, FIELD_LIMBS, digest,
                        signature);
}

int ecdsa_verify(const curve *c, const uint8_t *q, const uint8_t *digest,
                 const uint8_t *signature) {
  number u1, u2;
  point key, p1, p2;
  if (point_load(c, &key, q) ||
      signature_open(&c->n, digest, signature, u1, u2))
    return -1;
  point_multiply(c, &p1, u1, &c->g);
  point_multiply(c, &p2, u2, &key);
  point_add(&p1, &p1, &p2);
  if (p1.infinite)
    return -1;
  return signature_check(&c->n, p1.x, FIELD_LIMBS, signature);
}
