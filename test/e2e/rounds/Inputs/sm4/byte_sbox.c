// A byte S-box and rotates, one round a trip. Decryption reads the same keys
// backwards.
#include "cipher.h"

struct context {
  uint32_t rk[32];
};

static const uint8_t sbox[256] = {SM4_SBOX};

void set_encrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  sm4_schedule(ctx->rk, key);
}

void set_decrypt_key(struct context *ctx, const uint8_t *key, int bits) {
  sm4_schedule(ctx->rk, key);
}

static uint32_t transform(uint32_t x) {
  uint32_t b = (uint32_t)sbox[x >> 24] << 24 | sbox[x >> 16 & 0xff] << 16 |
               sbox[x >> 8 & 0xff] << 8 | sbox[x & 0xff];
  return b ^ rotl(b, 2) ^ rotl(b, 10) ^ rotl(b, 18) ^ rotl(b, 24);
}

void encrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint32_t x0 = load_be(in), x1 = load_be(in + 4), x2 = load_be(in + 8),
           x3 = load_be(in + 12);
  for (int i = 0; i < 32; i++) {
    uint32_t next = x0 ^ transform(x1 ^ x2 ^ x3 ^ ctx->rk[i]);
    x0 = x1;
    x1 = x2;
    x2 = x3;
    x3 = next;
  }
  store_be(out, x3);
  store_be(out + 4, x2);
  store_be(out + 8, x1);
  store_be(out + 12, x0);
}

// The words stay where they are, and the indices go round.
void decrypt_block(const struct context *ctx, const uint8_t *in, uint8_t *out) {
  uint32_t x[4];
  for (int i = 0; i < 4; i++)
    x[i] = load_be(in + 4 * i);
  for (int i = 0; i < 32; i++)
    x[i % 4] ^= transform(x[(i + 1) % 4] ^ x[(i + 2) % 4] ^ x[(i + 3) % 4] ^
                          ctx->rk[31 - i]);
  for (int i = 0; i < 4; i++)
    store_be(out + 4 * i, x[3 - i]);
}
