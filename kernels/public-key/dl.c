#include "public-key/dl.h"

int dl_group_init(dl_group *group, const uint8_t *p, const uint8_t *q,
                  const uint8_t *g) {
  if (modulus_init(&group->p, p, DL_BYTES) ||
      modulus_init(&group->q, q, DL_EXPONENT_BYTES))
    return -1;
  return modular_load_nonzero(&group->p, group->g, g);
}

static void power(const dl_group *group, limb *r, const limb *base,
                  const limb *exponent) {
  modular_power(&group->p, r, base, exponent, group->q.size);
}

int dh_agree(const dl_group *group, const uint8_t *x, const uint8_t *peer,
             uint8_t *secret) {
  number exponent, z;
  if (modular_load_nonzero(&group->q, exponent, x) ||
      modular_load_nonzero(&group->p, z, peer))
    return -1;
  power(group, z, z, exponent);
  number_store(secret, z, DL_BYTES);
  return 0;
}

int elgamal_encrypt(const dl_group *group, const uint8_t *y, const uint8_t *k,
                    const uint8_t *message, uint8_t *ciphertext) {
  number key, nonce, m, c1, c2;
  if (modular_load_nonzero(&group->p, key, y) ||
      modular_load_nonzero(&group->q, nonce, k) ||
      modular_load_nonzero(&group->p, m, message))
    return -1;
  power(group, c1, group->g, nonce);
  power(group, c2, key, nonce);
  modular_multiply(&group->p, c2, c2, m);
  number_store(ciphertext, c1, DL_BYTES);
  number_store(ciphertext + DL_BYTES, c2, DL_BYTES);
  return 0;
}

int elgamal_decrypt(const dl_group *group, const uint8_t *x,
                    const uint8_t *ciphertext, uint8_t *message) {
  number exponent, c1, c2, m;
  if (modular_load_nonzero(&group->q, exponent, x) ||
      modular_load_nonzero(&group->p, c1, ciphertext) ||
      modular_load_nonzero(&group->p, c2, ciphertext + DL_BYTES))
    return -1;
  // m = c2 / c1^x = c2 * c1^(q - x)
  number_subtract(exponent, group->q.value, exponent, group->q.size);
  power(group, m, c1, exponent);
  modular_multiply(&group->p, m, m, c2);
  number_store(message, m, DL_BYTES);
  return 0;
}

int dsa_sign(const dl_group *group, const uint8_t *x, const uint8_t *k,
             const uint8_t *digest, uint8_t *signature) {
  number key, nonce, commitment;
  if (modular_load_nonzero(&group->q, key, x) ||
      modular_load_nonzero(&group->q, nonce, k))
    return -1;
  power(group, commitment, group->g, nonce);
  return signature_make(&group->q, key, nonce, commitment, group->p.size,
                        digest, signature);
}

int dsa_verify(const dl_group *group, const uint8_t *y, const uint8_t *digest,
               const uint8_t *signature) {
  number key, u1, u2, v1, v2;
  if (modular_load_nonzero(&group->p, key, y) ||
      signature_open(&group->q, digest, signature, u1, u2))
    return -1;
  power(group, v1, group->g, u1);
  power(group, v2, key, u2);
  modular_multiply(&group->p, v1, v1, v2);
  return signature_check(&group->q, v1, group->p.size, signature);
}
