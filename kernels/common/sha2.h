// The compression function of SHA-256 and SHA-512. The file that includes this
// one defines the type `word`, `load_word`, the four sigma functions, ROUNDS
// and ROUND_CONSTANTS.

#ifndef KERNELS_COMMON_SHA2_H
#define KERNELS_COMMON_SHA2_H

enum { BLOCK_SIZE = 16 * sizeof(word) };

static inline word choose(word x, word y, word z) { return z ^ (x & (y ^ z)); }

static inline word majority(word x, word y, word z) {
  return y ^ ((x ^ y) & (y ^ z));
}

// The next word of the message schedule, of which w holds the last sixteen.
#define LOADED(i) (w[i] = load_word(data + sizeof(word) * (i)))
#define EXPANDED(i)                                                            \
  (w[i] += small_sigma1(w[((i) + 14) % 16]) + w[((i) + 9) % 16] +              \
           small_sigma0(w[((i) + 1) % 16]))

#define ROUND(a, b, c, d, e, f, g, h, next, i)                                 \
  do {                                                                         \
    word t1 = (h) + k[i] + next(i) + choose(e, f, g) + big_sigma1(e);          \
    (d) += t1;                                                                 \
    (h) = t1 + big_sigma0(a) + majority(a, b, c);                              \
  } while (0)

#define EIGHT_ROUNDS(next, i)                                                  \
  ROUND(a, b, c, d, e, f, g, h, next, i);                                      \
  ROUND(h, a, b, c, d, e, f, g, next, (i) + 1);                                \
  ROUND(g, h, a, b, c, d, e, f, next, (i) + 2);                                \
  ROUND(f, g, h, a, b, c, d, e, next, (i) + 3);                                \
  ROUND(e, f, g, h, a, b, c, d, next, (i) + 4);                                \
  ROUND(d, e, f, g, h, a, b, c, next, (i) + 5);                                \
  ROUND(c, d, e, f, g, h, a, b, next, (i) + 6);                                \
  ROUND(b, c, d, e, f, g, h, a, next, (i) + 7)

static void compress(void *state, const uint8_t *data, size_t blocks) {
  word *hash = state, w[16];
  for (; blocks; blocks--, data += BLOCK_SIZE) {
    word a = hash[0], b = hash[1], c = hash[2], d = hash[3];
    word e = hash[4], f = hash[5], g = hash[6], h = hash[7];
    const word *k = ROUND_CONSTANTS;
    EIGHT_ROUNDS(LOADED, 0);
    EIGHT_ROUNDS(LOADED, 8);
    for (k += 16; k != ROUND_CONSTANTS + ROUNDS; k += 16) {
      EIGHT_ROUNDS(EXPANDED, 0);
      EIGHT_ROUNDS(EXPANDED, 8);
    }
    const word sums[8] = {a, b, c, d, e, f, g, h};
    for (int i = 0; i < 8; i++)
      hash[i] += sums[i];
  }
}

#endif
