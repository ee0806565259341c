// AES's round keys, in the KEY_FORMAT of the file that includes this one.

#ifndef KERNELS_HAND_AES_KEYS_H
#define KERNELS_HAND_AES_KEYS_H

#include "aes/aes.h"

static int set_round_keys(hand_aes_ctx *ctx, const uint8_t *key,
                          size_t key_size) {
  aes_ctx plain;
  if (aes_setkey(&plain, key, key_size))
    return -1;
  ctx->rounds = plain.rounds;
  for (int i = 0; i <= plain.rounds; i++) {
    ctx->keys[0][i] = KEY_FORMAT.load((uint8_t *)&plain.encrypt_keys[4 * i]);
    ctx->keys[1][i] = KEY_FORMAT.load((uint8_t *)&plain.decrypt_keys[4 * i]);
  }
  return 0;
}

#endif
