// The RSA primitives of PKCS #1 at 1024 bits. Each function returns 0, or -1
// for a key or an input out of range. A benchmark, not for production use.

#ifndef KERNELS_PUBLIC_KEY_RSA_H
#define KERNELS_PUBLIC_KEY_RSA_H

#include "public-key/montgomery.h"

enum { RSA_BYTES = 128, RSA_PRIME_BYTES = 64, RSA_EXPONENT_BYTES = 4 };

typedef struct {
  modulus n;
  limb e[LIMBS_FOR(8 * RSA_EXPONENT_BYTES)];
} rsa_public_key;

typedef struct {
  modulus p, q;
  number n, dp, dq, q_inverse;
} rsa_private_key;

/// The bytes are n and e.
int rsa_set_public_key(rsa_public_key *key, const uint8_t *bytes);
/// The bytes are p, q, d mod (p - 1), d mod (q - 1) and 1 / q mod p.
int rsa_set_private_key(rsa_private_key *key, const uint8_t *bytes);

/// RSAEP, which is also the verification primitive RSAVP1.
int rsa_encrypt(const rsa_public_key *key, const uint8_t *in, uint8_t *out);
/// RSASP1 by the Chinese remainder theorem, which is also the decryption
/// primitive RSADP.
int rsa_sign(const rsa_private_key *key, const uint8_t *in, uint8_t *out);

#endif
