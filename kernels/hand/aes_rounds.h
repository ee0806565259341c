// AES from its rounds. The file that includes this one defines the block's
// FORMAT, `middle_round` and `last_round`; and `add_round_key`, if it has a
// KEY_FORMAT of its own.

#ifndef KERNELS_HAND_AES_ROUNDS_H
#define KERNELS_HAND_AES_ROUNDS_H

#ifndef KEY_FORMAT
#define KEY_FORMAT FORMAT
#define add_round_key xor_blocks
#endif

#include "hand/aes_keys.h"

INLINE block all_rounds(const block *keys, block x, int rounds, int inverse) {
  x = add_round_key(x, keys[0]);
  UNROLLED for (int i = 1; i < rounds; i++) x =
      middle_round(x, keys[i], inverse);
  return last_round(x, keys[rounds], inverse);
}

#define DEFINE_KEY_SIZE(rounds)                                                \
  INLINE block encrypt##rounds(const void *keys, block x) {                    \
    return all_rounds(keys, x, rounds, 0);                                     \
  }                                                                            \
  INLINE block decrypt##rounds(const void *keys, block x) {                    \
    return all_rounds(keys, x, rounds, 1);                                     \
  }

DEFINE_KEY_SIZE(10)
DEFINE_KEY_SIZE(12)
DEFINE_KEY_SIZE(14)

INLINE void aes_cbc(const hand_aes_ctx *ctx, int decrypt, CBC_PARAMETERS) {
  const block *keys = ctx->keys[decrypt];
  if (ctx->rounds == 10)
    cbc(decrypt, FORMAT, decrypt ? decrypt10 : encrypt10, keys, CBC_ARGUMENTS);
  else if (ctx->rounds == 12)
    cbc(decrypt, FORMAT, decrypt ? decrypt12 : encrypt12, keys, CBC_ARGUMENTS);
  else
    cbc(decrypt, FORMAT, decrypt ? decrypt14 : encrypt14, keys, CBC_ARGUMENTS);
}

#endif
