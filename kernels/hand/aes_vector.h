// AES with manually selected instructions, and the state in a vector.
//
// The round keys stay in registers. A round then takes 4 instructions in
// `full`, and in `pax` the paper's 12: 4 vptlu, 4 shuffles and 4 xors.

#ifndef KERNELS_HAND_AES_VECTOR_H
#define KERNELS_HAND_AES_VECTOR_H

/// Sixteen adjacent bytes.
#define KEY_FORMAT (__riscv_xlen == 64 ? TWO_REGISTERS : FOUR_WORDS)
#include "hand/aes_keys.h"

/// Unaligned loads and shuffles work on bytes, so the xors do too, and no
/// vsetvli is needed between them.
typedef uint8_t bytes __attribute__((vector_size(16)));

INLINE bytes load_bytes(const void *p) {
  bytes x;
  memcpy(&x, p, sizeof x);
  return x;
}

#ifdef PROFILE_FULL
#define ADD_COLUMN(c, table, step)                                             \
  sum = (bytes)cx_vptlux((cx_vector)x, (cx_vector)sum, c, table, c, step)
#else
#define LANE(c, lane, step) 4 * (((lane) + 4 - (c)) * (step) % 4)
#define WORD(n) (n), (n) + 1, (n) + 2, (n) + 3
#define ADD_COLUMN(c, table, step)                                             \
  sum ^= __builtin_shufflevector(                                              \
      (bytes)cx_vptlu((cx_vector)x, 4, 4, 4 * (c), table), sum,                \
      WORD(LANE(c, 0, step)), WORD(LANE(c, 1, step)), WORD(LANE(c, 2, step)),  \
      WORD(LANE(c, 3, step)))
#endif

/// Row r of column c goes to column c + r * step.
#define ADD_COLUMNS(table, step)                                               \
  (ADD_COLUMN(0, table, step), ADD_COLUMN(1, table, step),                     \
   ADD_COLUMN(2, table, step), ADD_COLUMN(3, table, step))

INLINE bytes all_rounds(const bytes *keys, bytes x, int rounds, int inverse) {
  x ^= keys[0];
  UNROLLED for (int i = 1; i <= rounds; i++) {
    bytes sum = keys[i];
    if (i < rounds)
      x = inverse ? ADD_COLUMNS(0, 1) : ADD_COLUMNS(0, 3);
    else
      x = inverse ? ADD_COLUMNS(4, 1) : ADD_COLUMNS(4, 3);
  }
  return x;
}

INLINE void chain_blocks(const hand_aes_ctx *ctx, int rounds, int decrypt,
                         CBC_PARAMETERS) {
  bytes keys[15], chain = load_bytes(iv);
  UNROLLED for (int i = 0; i <= rounds; i++) keys[i] =
      load_bytes(&ctx->keys[decrypt][i]);
  CBC_LOOP for (const uint8_t *end = in + 16 * blocks; in != end;
                in += 16, out += 16) {
    bytes x = load_bytes(in);
    bytes y = decrypt ? all_rounds(keys, x, rounds, 1) ^ chain
                      : all_rounds(keys, x ^ chain, rounds, 0);
    memcpy(out, &y, sizeof y);
    chain = decrypt ? x : y;
  }
  memcpy(iv, &chain, sizeof chain);
}

INLINE void aes_cbc(const hand_aes_ctx *ctx, int decrypt, CBC_PARAMETERS) {
  if (ctx->rounds == 10)
    chain_blocks(ctx, 10, decrypt, CBC_ARGUMENTS);
  else if (ctx->rounds == 12)
    chain_blocks(ctx, 12, decrypt, CBC_ARGUMENTS);
  else
    chain_blocks(ctx, 14, decrypt, CBC_ARGUMENTS);
}

#endif
