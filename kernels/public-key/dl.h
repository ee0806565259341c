// Diffie-Hellman, ElGamal and DSA, in a subgroup of 160-bit prime order q
// modulo a 1024-bit prime p. The private key x and the random number k are
// exponents from 1 to q - 1; the public key y = g^x and messages are from 1 to
// p - 1. Each function returns 0, or -1 for a number out of range or a wrong
// signature. A benchmark, not for production use.

#ifndef KERNELS_PUBLIC_KEY_DL_H
#define KERNELS_PUBLIC_KEY_DL_H

#include "public-key/signature.h"

enum { DL_BYTES = 128, DL_EXPONENT_BYTES = 20 };

typedef struct {
  modulus p, q;
  number g;
} dl_group;

int dl_group_init(dl_group *group, const uint8_t *p, const uint8_t *q,
                  const uint8_t *g);

/// peer^x. With g for `peer`, that is the public key.
int dh_agree(const dl_group *group, const uint8_t *x, const uint8_t *peer,
             uint8_t *secret);

/// The ciphertext is g^k and message * y^k.
int elgamal_encrypt(const dl_group *group, const uint8_t *y, const uint8_t *k,
                    const uint8_t *message, uint8_t *ciphertext);
int elgamal_decrypt(const dl_group *group, const uint8_t *x,
                    const uint8_t *ciphertext, uint8_t *message);

int dsa_sign(const dl_group *group, const uint8_t *x, const uint8_t *k,
             const uint8_t *digest, uint8_t *signature);
int dsa_verify(const dl_group *group, const uint8_t *y, const uint8_t *digest,
               const uint8_t *signature);

#endif
