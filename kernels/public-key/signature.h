// What DSA and ECDSA share (FIPS 186): the arithmetic modulo the order q of the
// group. A signature is r and s, each of q->bytes bytes. A `commitment` is a
// group element as a number of `size` limbs. Each function returns 0 or -1.

#ifndef KERNELS_PUBLIC_KEY_SIGNATURE_H
#define KERNELS_PUBLIC_KEY_SIGNATURE_H

#include "public-key/montgomery.h"

/// The size of SHA-1's digest, which neither q is shorter than.
enum { DIGEST_BYTES = 20 };

/// Completes the signature by the private key x, given the commitment to k.
int signature_make(const modulus *q, const limb *x, const limb *k,
                   const limb *commitment, size_t size, const uint8_t *digest,
                   uint8_t *signature);

/// The exponents u1 of the generator and u2 of the public key, which together
/// give the commitment again.
int signature_open(const modulus *q, const uint8_t *digest,
                   const uint8_t *signature, limb *u1, limb *u2);

int signature_check(const modulus *q, const limb *commitment, size_t size,
                    const uint8_t *signature);

#endif
