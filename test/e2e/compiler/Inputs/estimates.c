// Rounds of constant number, so that an estimate need guess no trip count. Each
// function works on the last call's result.

#include <stdint.h>
#include <string.h>

#define E1(n) (((n) * 0x9e3779b1u) >> 7 ^ (n) * 0x2c1b3c6du)
#define E4(n) E1(n), E1((n) + 1), E1((n) + 2), E1((n) + 3)
#define E16(n) E4(n), E4((n) + 4), E4((n) + 8), E4((n) + 12)
#define E64(n) E16(n), E16((n) + 16), E16((n) + 32), E16((n) + 48)
#define E256(n) E64(n), E64((n) + 64), E64((n) + 128), E64((n) + 192)

static const uint32_t T[4][256] = {
    {E256(1)}, {E256(300)}, {E256(600)}, {E256(900)}};
static const uint32_t SP[8][64] = {{E64(0)},   {E64(64)},  {E64(128)},
                                   {E64(192)}, {E64(256)}, {E64(320)},
                                   {E64(384)}, {E64(448)}};
#undef E1
#define E1(n) (uint8_t)((n) * 0x9e3779b1u >> 7 ^ (n) * 0x2c1b3c6du >> 19)
static const uint8_t S[256] = {E256(0)};

#define BYTE(x, n) ((x) >> 8 * (n) & 255)
#define COLUMN(a, b, c, d)                                                     \
  (T[0][BYTE(a, 0)] ^ T[1][BYTE(b, 1)] ^ T[2][BYTE(c, 2)] ^ T[3][BYTE(d, 3)])

__attribute__((noinline)) void words(uint32_t *restrict s, const uint32_t *k) {
  uint32_t a = s[0], b = s[1], c = s[2], d = s[3];
  for (int r = 0; r < 40; r += 4) {
    uint32_t e = COLUMN(a, b, c, d) ^ k[r], f = COLUMN(b, c, d, a) ^ k[r + 1],
             g = COLUMN(c, d, a, b) ^ k[r + 2];
    d = COLUMN(d, a, b, c) ^ k[r + 3];
    a = e, b = f, c = g;
  }
  s[0] = a, s[1] = b, s[2] = c, s[3] = d;
}

static uint8_t twice(uint8_t x) { return x << 1 ^ (x >> 7) * 0x1d; }

__attribute__((noinline)) void bytes(uint32_t *restrict state,
                                     const uint32_t *keys) {
  uint8_t *s = (uint8_t *)state, t[16];
  const uint8_t *k = (const uint8_t *)keys;
  for (int r = 0; r < 10; r++) {
    for (int i = 0; i < 16; i++)
      t[i] = S[s[5 * i & 15]];
    for (int i = 0; i < 16; i++)
      s[i] = twice(t[i]) ^ t[(i & 12) + (i + 1) % 4] ^
             t[(i & 12) + (i + 2) % 4] ^ *k++;
  }
}

#define BOXES(n, x)                                                            \
  (SP[n][(x) & 63] ^ SP[(n) + 1][(x) >> 8 & 63] ^                              \
   SP[(n) + 2][(x) >> 16 & 63] ^ SP[(n) + 3][(x) >> 24 & 63])

__attribute__((noinline)) void feistel(uint32_t *restrict s,
                                       const uint32_t *k) {
  uint32_t l = s[0], r = s[1];
  for (int i = 0; i < 32; i += 2) {
    uint32_t next =
        l ^ BOXES(0, r ^ k[i]) ^ BOXES(4, (r >> 4 | r << 28) ^ k[i + 1]);
    l = r, r = next;
  }
  s[0] = l, s[1] = r;
}

__attribute__((noinline)) void one_word(uint32_t *restrict s,
                                        const uint32_t *k) {
  uint32_t x = s[0];
  for (int i = 0; i < 32; i++) {
    x += k[i];
    x = S[BYTE(x, 0)] | S[BYTE(x, 1)] << 8 | S[BYTE(x, 2)] << 16 |
        (uint32_t)S[BYTE(x, 3)] << 24;
    x ^= (x << 2 | x >> 30) ^ (x << 10 | x >> 22) ^ (x << 18 | x >> 14);
  }
  s[0] = x;
}

int main(int argc, char **argv) {
  static uint32_t state[4], keys[64] = {1, 2, 3};
  void (*cipher)(uint32_t *, const uint32_t *) =
      !strcmp(argv[argc - 1], "words")     ? words
      : !strcmp(argv[argc - 1], "bytes")   ? bytes
      : !strcmp(argv[argc - 1], "feistel") ? feistel
                                           : one_word;
  for (int i = 0; i < 200; i++)
    cipher(state, keys);
}
