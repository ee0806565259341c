// The key schedules, which every spelling shares.
#include <string.h>

#include "cipher.h"

static uint8_t multiply(uint8_t x, uint8_t factor) {
  uint8_t product = 0;
  for (; factor; factor >>= 1, x = x << 1 ^ (x >> 7) * 0x1b)
    product ^= (factor & 1) * x;
  return product;
}

static uint32_t substitute(const uint8_t *box, uint32_t x) {
  uint8_t bytes[4] = {box[x & 255], box[x >> 8 & 255], box[x >> 16 & 255],
                      box[x >> 24]};
  return load_le(bytes);
}

int aes_schedule(uint8_t *keys, const uint8_t *key, int bits) {
  static const uint8_t box[256] = {AES_SBOX};
  int words = bits / 32, rounds = words + 6;
  uint8_t constant = 1;
  memcpy(keys, key, bits / 8);
  for (int i = words; i < 4 * (rounds + 1); i++) {
    uint32_t x = load_le(keys + 4 * (i - 1));
    if (i % words == 0) {
      x = substitute(box, rotl(x, 24)) ^ constant;
      constant = multiply(constant, 2);
    } else if (words == 8 && i % words == 4) {
      x = substitute(box, x);
    }
    store_le(keys + 4 * i, x ^ load_le(keys + 4 * (i - words)));
  }
  return rounds;
}

int aes_inverse_schedule(uint8_t *keys, const uint8_t *key, int bits) {
  static const uint8_t factors[4] = {14, 11, 13, 9};
  uint8_t forward[KEY_BYTES];
  int rounds = aes_schedule(forward, key, bits);
  for (int round = 0; round <= rounds; round++) {
    const uint8_t *from = forward + 16 * (rounds - round);
    for (int i = 0; i < 16; i++) {
      uint8_t mixed = 0;
      for (int j = 0; j < 4; j++)
        mixed ^= multiply(from[(i & 12) + (i + j) % 4], factors[j]);
      keys[16 * round + i] = round % rounds ? mixed : from[i];
    }
  }
  return rounds;
}

void sm4_schedule(uint32_t *keys, const uint8_t *key) {
  static const uint8_t box[256] = {SM4_SBOX};
  uint32_t k[36] = {0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};
  for (int i = 0; i < 4; i++)
    k[i] ^= load_be(key + 4 * i);
  for (int i = 0; i < 32; i++) {
    uint8_t constant[4] = {28 * i, 28 * i + 7, 28 * i + 14, 28 * i + 21};
    uint32_t x =
        substitute(box, k[i + 1] ^ k[i + 2] ^ k[i + 3] ^ load_be(constant));
    keys[i] = k[i + 4] = k[i] ^ x ^ rotl(x, 13) ^ rotl(x, 23);
  }
}
