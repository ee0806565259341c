#include "xtea.h"

static const uint32_t delta = 0x9e3779b9;

static uint32_t mix(uint32_t x) { return ((x << 4) ^ (x >> 5)) + x; }

void xtea_encrypt(const uint32_t key[4], uint32_t v[2]) {
  uint32_t sum = 0;
  for (int i = 0; i < XTEA_CYCLES; i++) {
    v[0] += mix(v[1]) ^ (sum + key[sum & 3]);
    sum += delta;
    v[1] += mix(v[0]) ^ (sum + key[(sum >> 11) & 3]);
  }
}

void xtea_decrypt(const uint32_t key[4], uint32_t v[2]) {
  uint32_t sum = delta * XTEA_CYCLES;
  for (int i = 0; i < XTEA_CYCLES; i++) {
    v[1] -= mix(v[0]) ^ (sum + key[(sum >> 11) & 3]);
    sum -= delta;
    v[0] -= mix(v[1]) ^ (sum + key[sum & 3]);
  }
}
