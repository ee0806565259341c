// Serpent's rounds and key schedule in bitslice mode, which SOSEMANUK shares.

#ifndef KERNELS_SERPENT_ROUNDS_H
#define KERNELS_SERPENT_ROUNDS_H

#include "common/words.h"
#include "serpent/sboxes.h"

static inline void serpent_mix_key(uint32_t x[4], const uint32_t k[4]) {
  for (int i = 0; i < 4; i++)
    x[i] ^= k[i];
}

static inline void serpent_transform(uint32_t x[4]) {
  x[0] = rotl32(x[0], 13);
  x[2] = rotl32(x[2], 3);
  x[1] = rotl32(x[1] ^ x[0] ^ x[2], 1);
  x[3] = rotl32(x[3] ^ x[2] ^ x[0] << 3, 7);
  x[0] = rotl32(x[0] ^ x[1] ^ x[3], 5);
  x[2] = rotl32(x[2] ^ x[3] ^ x[1] << 7, 22);
}

static inline void serpent_inverse_transform(uint32_t x[4]) {
  x[2] = rotr32(x[2], 22) ^ x[3] ^ x[1] << 7;
  x[0] = rotr32(x[0], 5) ^ x[1] ^ x[3];
  x[3] = rotr32(x[3], 7) ^ x[2] ^ x[0] << 3;
  x[1] = rotr32(x[1], 1) ^ x[0] ^ x[2];
  x[2] = rotr32(x[2], 3);
  x[0] = rotr32(x[0], 13);
}

/// For key setup, where the choice of S-box need not be fast.
static inline void serpent_sbox(unsigned box, uint32_t x[4]) {
  static void (*const sboxes[8])(uint32_t *) = {
      serpent_s0, serpent_s1, serpent_s2, serpent_s3,
      serpent_s4, serpent_s5, serpent_s6, serpent_s7};
  sboxes[box % 8](x);
}

/// Expands a key into `count` subkeys. Returns -1 if it is empty or too long.
static inline int serpent_schedule(uint32_t k[][4], unsigned count,
                                   const uint8_t *key, size_t key_size) {
  if (key_size < 1 || key_size > 32)
    return -1;
  uint8_t padded[33] = {0};
  memcpy(padded, key, key_size);
  padded[key_size] = 1;
  uint32_t w[8]; // The last eight prekeys.
  for (int i = 0; i < 8; i++)
    w[i] = load32_le(padded + 4 * i);

  for (uint32_t i = 0; i < 4 * count; i++) {
    uint32_t sum = w[i % 8] ^ w[(i + 3) % 8] ^ w[(i + 5) % 8] ^ w[(i + 7) % 8];
    k[i / 4][i % 4] = w[i % 8] = rotl32(sum ^ 0x9e3779b9 ^ i, 11);
  }
  for (unsigned i = 0; i < count; i++)
    serpent_sbox(35 - i, k[i]);
  return 0;
}

#endif
