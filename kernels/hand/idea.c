// IDEA with manually selected instructions.
//
// BOUNDS

#include "hand/cbc.h"
#include "hand/lookups.h"

int hand_idea_setkey(hand_idea_ctx *ctx, const uint8_t *key, size_t key_size) {
  return idea_setkey(ctx, key, key_size);
}

// A block is four 16-bit words, each with arbitrary bits above it.
INLINE block load_quarters(const uint8_t *p) {
#if __riscv_xlen == 64
  reg low = load64_be(p), high = low >> 32;
#else
  reg high = load32_be(p), low = load32_be(p + 4);
#endif
  return (block){{high >> 16, high, low >> 16, low}};
}

INLINE void store_quarters(uint8_t *p, block x) {
  reg high = pack16(x.w[1], x.w[0]), low = pack16(x.w[3], x.w[2]);
#if __riscv_xlen == 64
  store64_be(p, pack32(low, high));
#else
  store32_be(p, high);
  store32_be(p + 4, low);
#endif
}

INLINE reg multiply(reg x, reg key) { return word(cx_mulmod(x, key)); }

INLINE block crypt_block(const void *keys, block x) {

  reg a = x.w[0], b = x.w[1], c = x.w[2], d = x.w[3];
  UNROLLED for (int round = 0; round < 8; round++) {
    // There are registers for the keys of two rounds.
    const uint16_t *z =
        (const uint16_t *)(round < 2 ? keys : in_memory(keys)) + 6 * round;
    a = multiply(a, z[0]);
    d = multiply(d, z[3]);
    b += z[1];
    c += z[2];
    reg s = multiply(a ^ c, z[4]);
    reg t = multiply(s + (b ^ d), z[5]);
    a ^= t;
    s += t;
    d ^= s;
    s ^= b;
    b = c ^ t;
    c = s;
  }
  const uint16_t *z = (const uint16_t *)in_memory(keys) + 48;
  return (block){{multiply(a, z[0]), c + z[1], b + z[2], multiply(d, z[3])}};
}

INLINE void session(const hand_idea_ctx *ctx, int decrypt, CBC_PARAMETERS) {
#ifdef __riscv_xcryptmulmod
  cbc(decrypt, (block_format){8, load_quarters, store_quarters}, crypt_block,
      decrypt ? ctx->decrypt_keys : ctx->encrypt_keys, CBC_ARGUMENTS);
#else
  (decrypt ? idea_cbc_decrypt : idea_cbc_encrypt)(ctx, CBC_ARGUMENTS);
#endif
}

DEFINE_SESSIONS(hand_idea, session)
