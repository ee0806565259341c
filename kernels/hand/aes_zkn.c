// AES with Zkne and Zknd.
//
// Bounds for a round, before any key stays in a register:
//
//          Instructions                 Cycles on cx-4w
//   RV32   20: 16 aes32, 4 loads        16: one Zkn unit
//   RV64    6: 2 aes64, 2 xor, 2 loads   3: one Zkn unit, then an xor

#include "hand/cbc.h"

#include <riscv_crypto.h>

#if __riscv_xlen == 64

#define FORMAT TWO_REGISTERS

#define ROUND(f)                                                               \
  xor_blocks((block){{f(x.w[0], x.w[1]), f(x.w[1], x.w[0])}}, key)

INLINE block middle_round(block x, block key, int inverse) {
  return inverse ? ROUND(__riscv_aes64dsm) : ROUND(__riscv_aes64esm);
}

INLINE block last_round(block x, block key, int inverse) {
  return inverse ? ROUND(__riscv_aes64ds) : ROUND(__riscv_aes64es);
}

#else

#define FORMAT FOUR_WORDS

#define ROW(f, shift, c, row, sum) f(sum, x.w[((c) + (row) * (shift)) % 4], row)
#define COLUMN(f, s, c)                                                        \
  ROW(f, s, c, 3, ROW(f, s, c, 2, ROW(f, s, c, 1, ROW(f, s, c, 0, key.w[c]))))
#define ROUND(f, s)                                                            \
  (block) {                                                                    \
    {                                                                          \
      COLUMN(f, s, 0), COLUMN(f, s, 1), COLUMN(f, s, 2), COLUMN(f, s, 3)       \
    }                                                                          \
  }

INLINE block middle_round(block x, block key, int inverse) {
  return inverse ? ROUND(__riscv_aes32dsmi, 3) : ROUND(__riscv_aes32esmi, 1);
}

INLINE block last_round(block x, block key, int inverse) {
  return inverse ? ROUND(__riscv_aes32dsi, 3) : ROUND(__riscv_aes32esi, 1);
}

#endif

#include "hand/aes_rounds.h"

int zkn_aes_setkey(zkn_aes_ctx *ctx, const uint8_t *key, size_t key_size) {
  return set_round_keys(ctx, key, key_size);
}

DEFINE_SESSIONS(zkn_aes, aes_cbc)
