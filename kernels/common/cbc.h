// Cipher block chaining around a block function.

#ifndef KERNELS_COMMON_CBC_H
#define KERNELS_COMMON_CBC_H

#include "common/words.h"

/// Defines the CBC entry points of a cipher whose block is `words` 32-bit words
/// in byte order `order` (le or be). `encrypt` and `decrypt` take the context
/// and an array of words, which they transform in place.
#define DEFINE_CBC(name, words, order, encrypt, decrypt)                       \
  void name##_cbc_encrypt(const name##_ctx *ctx, uint8_t *iv,                  \
                          const uint8_t *in, uint8_t *out, size_t blocks) {    \
    uint32_t x[words];                                                         \
    for (int i = 0; i < (words); i++)                                          \
      x[i] = load32_##order(iv + 4 * i);                                       \
    for (; blocks; blocks--, in += sizeof x, out += sizeof x) {                \
      for (int i = 0; i < (words); i++)                                        \
        x[i] ^= load32_##order(in + 4 * i);                                    \
      encrypt(ctx, x);                                                         \
      for (int i = 0; i < (words); i++)                                        \
        store32_##order(out + 4 * i, x[i]);                                    \
    }                                                                          \
    for (int i = 0; i < (words); i++)                                          \
      store32_##order(iv + 4 * i, x[i]);                                       \
  }                                                                            \
                                                                               \
  void name##_cbc_decrypt(const name##_ctx *ctx, uint8_t *iv,                  \
                          const uint8_t *in, uint8_t *out, size_t blocks) {    \
    uint32_t previous[words], current[words], x[words];                        \
    for (int i = 0; i < (words); i++)                                          \
      previous[i] = load32_##order(iv + 4 * i);                                \
    for (; blocks; blocks--, in += sizeof x, out += sizeof x) {                \
      for (int i = 0; i < (words); i++)                                        \
        x[i] = current[i] = load32_##order(in + 4 * i);                        \
      decrypt(ctx, x);                                                         \
      for (int i = 0; i < (words); i++) {                                      \
        store32_##order(out + 4 * i, x[i] ^ previous[i]);                      \
        previous[i] = current[i];                                              \
      }                                                                        \
    }                                                                          \
    for (int i = 0; i < (words); i++)                                          \
      store32_##order(iv + 4 * i, previous[i]);                                \
  }

#endif
