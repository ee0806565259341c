// RC6 with manually selected instructions.
//
// A round is 2 key loads and, for each half, 2x + 1, multiply, shift, rolx,
// rotate and add: 14 instructions on RV64. On cx-4w it takes 8 cycles, 4 of
// them in the multiplier. On RV32 and in decryption, 2x + 1 takes two steps: 16
// instructions and 9 cycles. `pax` has nothing to offer, and runs the plain
// kernel.

#include "hand/cbc.h"
#include "hand/lookups.h"

// On RV64 a bias above each key makes the sum with it positive, so that a
// 64-bit cx.rolx forms 2x + 1 in one step.
#if __riscv_xlen == 64
static const reg bias = (reg)1 << 33;
#else
static const reg bias = 0;
#endif

int hand_rc6_setkey(hand_rc6_ctx *ctx, const uint8_t *key, size_t key_size) {
  if (rc6_setkey(&ctx->plain, key, key_size))
    return -1;
  for (int i = 0; i < 44; i++)
    ctx->biased[i] = bias + ctx->plain.s[i];
  return 0;
}

/// The keys of a round. There are registers for those of the first few.
INLINE const reg *round_keys(const reg *s, int round) {
  return (round <= 4 ? s : (const reg *)in_memory(s)) + 2 * round;
}

/// x (2x + 1).
INLINE reg quadratic(reg x, int positive) {
#if __riscv_xlen == 64
  if (positive)
    return word((uint32_t)x * (uint32_t)cx_rolx64(x, 1, 1));
#endif
  (void)positive;
  return word((uint32_t)x * (uint32_t)(2 * x + 1));
}

INLINE block encrypt_block(const void *keys, block x) {
  const reg *s = keys;
  reg a = x.w[0], b = x.w[1] + s[0], c = x.w[2], d = x.w[3] + s[1];
  UNROLLED for (int i = 1; i <= 20; i++) {
    const reg *k = round_keys(s, i);
    reg p = quadratic(b, i > 1), q = after(quadratic(d, i > 1), k[0], k[1]);
    reg new_a = rol(ROLX(p, a, 5), amount(q, 5)) + k[0];
    reg new_c = rol(ROLX(q, c, 5), amount(p, 5)) + k[1];
    a = b;
    b = new_c;
    c = d;
    d = new_a;
  }
  return (block){{a + s[42], b, c + s[43], d}};
}

INLINE block decrypt_block(const void *keys, block x) {
  const reg *s = keys;
  reg a = x.w[0] - s[42], b = x.w[1], c = x.w[2] - s[43], d = x.w[3];
  UNROLLED for (int i = 20; i >= 1; i--) {
    const reg *k = round_keys(s, i);
    reg p = quadratic(a, 0), q = quadratic(c, 0);
    reg old_a = ROLX(p, ror(d - k[0], amount(q, 5)), 5);
    reg old_c = ROLX(q, ror(b - k[1], amount(p, 5)), 5);
    b = a;
    d = c;
    a = old_a;
    c = old_c;
  }
  return (block){{a, b - s[0], c, d - s[1]}};
}

INLINE void session(const hand_rc6_ctx *ctx, int decrypt, CBC_PARAMETERS) {
#ifdef __riscv_xcryptrot
  cbc(decrypt, FOUR_WORDS, decrypt ? decrypt_block : encrypt_block, ctx->biased,
      CBC_ARGUMENTS);
#else
  (decrypt ? rc6_cbc_decrypt : rc6_cbc_encrypt)(&ctx->plain, CBC_ARGUMENTS);
#endif
}

DEFINE_SESSIONS(hand_rc6, session)
