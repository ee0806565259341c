// Diffie-Hellman, ElGamal and DSA on the curve B-163. The private key d and the
// random number k are from 1 to n - 1, in FIELD_BYTES bytes; the public key
// q = d * g and messages are points. Each function returns 0, or -1 for a bad
// number or point, a result at infinity or a wrong signature.
// A benchmark, not for production use.

#ifndef KERNELS_PUBLIC_KEY_EC_H
#define KERNELS_PUBLIC_KEY_EC_H

#include "public-key/curve.h"
#include "public-key/signature.h"

/// The point d * peer, whose x coordinate is the shared secret. With g for
/// `peer`, it is the public key.
int ecdh_agree(const curve *c, const uint8_t *d, const uint8_t *peer,
               uint8_t *secret);

/// The ciphertext is k * g and message + k * q.
int ec_elgamal_encrypt(const curve *c, const uint8_t *q, const uint8_t *k,
                       const uint8_t *message, uint8_t *ciphertext);
int ec_elgamal_decrypt(const curve *c, const uint8_t *d,
                       const uint8_t *ciphertext, uint8_t *message);

int ecdsa_sign(const curve *c, const uint8_t *d, const uint8_t *k,
               const uint8_t *digest, uint8_t *signature);
int ecdsa_verify(const curve *c, const uint8_t *q, const uint8_t *digest,
                 const uint8_t *signature);

#endif
