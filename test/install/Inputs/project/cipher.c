#include "cipher.h"

#define X1(i) (((i) * 0x9e3779b1u) ^ ((i) * (i) * 0x85ebca6bu) >> 7)
#define X4(i) X1(i), X1((i) + 1), X1((i) + 2), X1((i) + 3)
#define X16(i) X4(i), X4((i) + 4), X4((i) + 8), X4((i) + 12)
#define X64(i) X16(i), X16((i) + 16), X16((i) + 32), X16((i) + 48)
#define X256(i) X64(i), X64((i) + 64), X64((i) + 128), X64((i) + 192)

static const uint32_t table[4][256] = {
    {X256(0u)}, {X256(256u)}, {X256(512u)}, {X256(768u)}};

static uint32_t substitute(uint32_t x) {
  uint32_t y = table[0][x & 255];
  y ^= table[1][x >> 8 & 255];
  y ^= table[2][x >> 16 & 255];
  y ^= table[3][x >> 24];
  return y;
}

void encrypt_blocks(const uint32_t *keys, uint32_t *words, size_t blocks) {
  for (; blocks > 0; blocks--, words += 2) {
    uint32_t left = words[0], right = words[1];
    for (int round = 0; round < ROUNDS; round++) {
      uint32_t mixed = substitute(right + keys[round]);
      mixed ^= left << 7 | left >> 25;
      left = right;
      right = mixed;
    }
    words[0] = left;
    words[1] = right;
  }
}
