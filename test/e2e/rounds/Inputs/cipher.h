// What each spelling of a cipher offers to driver.c.
#ifndef CIPHER_H
#define CIPHER_H

#include <stddef.h>
#include <stdint.h>

#include "tables.h"

// A context takes at most CONTEXT_BYTES. Its first KEY_BYTES hold round keys or
// nothing, so the driver may write a block over any of them.
enum { CONTEXT_BYTES = 512, KEY_BYTES = 240 };
struct context;

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits);
void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits);
void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out);
void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out);

static inline uint32_t load_be(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 |
         p[3];
}

static inline uint32_t load_le(const uint8_t *p) {
  return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 |
         (uint32_t)p[3] << 24;
}

static inline void store_be(uint8_t *p, uint32_t x) {
  p[0] = x >> 24;
  p[1] = x >> 16;
  p[2] = x >> 8;
  p[3] = x;
}

static inline void store_le(uint8_t *p, uint32_t x) {
  p[0] = x;
  p[1] = x >> 8;
  p[2] = x >> 16;
  p[3] = x >> 24;
}

static inline uint32_t rotl(uint32_t x, int n) {
  return x << n | x >> (32 - n);
}

// In cbc.c.
void encrypt_cbc(const struct context *ctx, const uint8_t *iv, uint8_t *data,
                 size_t size);
void decrypt_cbc(const struct context *ctx, const uint8_t *iv, uint8_t *data,
                 size_t size);

// The schedules, in schedules.c. Those of AES return the number of rounds.
int aes_schedule(uint8_t *keys, const uint8_t *key, int bits);
// For the equivalent inverse cipher: backwards, and through InvMixColumns.
int aes_inverse_schedule(uint8_t *keys, const uint8_t *key, int bits);
void sm4_schedule(uint32_t *keys, const uint8_t *key);

#endif
