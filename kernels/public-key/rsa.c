#include "public-key/rsa.h"

enum {
  SIZE = LIMBS_FOR(8 * RSA_BYTES),
  PRIME_SIZE = LIMBS_FOR(8 * RSA_PRIME_BYTES),
};

int rsa_set_public_key(rsa_public_key *key, const uint8_t *bytes) {
  number_load(key->e, bytes + RSA_BYTES, RSA_EXPONENT_BYTES);
  return modulus_init(&key->n, bytes, RSA_BYTES);
}

int rsa_set_private_key(rsa_private_key *key, const uint8_t *bytes) {
  *key = (rsa_private_key){0};
  if (modulus_init(&key->p, bytes, RSA_PRIME_BYTES) ||
      modulus_init(&key->q, bytes + RSA_PRIME_BYTES, RSA_PRIME_BYTES) ||
      modular_load(&key->p, key->dp, bytes + 2 * RSA_PRIME_BYTES) ||
      modular_load(&key->q, key->dq, bytes + 3 * RSA_PRIME_BYTES) ||
      modular_load(&key->p, key->q_inverse, bytes + 4 * RSA_PRIME_BYTES))
    return -1;
  number_add_product(key->n, key->p.value, key->q.value, PRIME_SIZE);
  return 0;
}

int rsa_encrypt(const rsa_public_key *key, const uint8_t *in, uint8_t *out) {
  number m;
  if (modular_load(&key->n, m, in))
    return -1;
  modular_power(&key->n, m, m, key->e, sizeof key->e / sizeof(limb));
  number_store(out, m, RSA_BYTES);
  return 0;
}

int rsa_sign(const rsa_private_key *key, const uint8_t *in, uint8_t *out) {
  number m, s1, s2, h;
  number_load(m, in, RSA_BYTES);
  if (number_compare(m, key->n, SIZE) >= 0)
    return -1;
  modular_reduce(&key->p, s1, m, SIZE);
  modular_power(&key->p, s1, s1, key->dp, PRIME_SIZE);
  modular_reduce(&key->q, s2, m, SIZE);
  modular_power(&key->q, s2, s2, key->dq, PRIME_SIZE);

  // s = s2 + q * h, where h = (s1 - s2) / q mod p.
  modular_reduce(&key->p, h, s2, PRIME_SIZE);
  modular_subtract(&key->p, h, s1, h);
  modular_multiply(&key->p, h, h, key->q_inverse);
  number_add_product(s2, key->q.value, h, PRIME_SIZE);
  number_store(out, s2, RSA_BYTES);
  return 0;
}
