#include "bench_driver.h"
#include "xtea.h"

static uint32_t schedule[4], chain[2];
static int decrypting;

static uint32_t load(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

static void store(uint8_t *p, uint32_t x) {
  for (int i = 0; i < 4; i++)
    p[i] = x >> (24 - 8 * i);
}

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  for (int i = 0; i < 4; i++)
    schedule[i] = load(key + 4 * i);
  chain[0] = load(iv);
  chain[1] = load(iv + 4);
  decrypting = decrypt;
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  for (size_t at = 0; at < size; at += 8) {
    uint32_t block[2] = {load(in + at), load(in + at + 4)};
    if (decrypting) {
      uint32_t plain[2] = {block[0], block[1]};
      xtea_decrypt(schedule, plain);
      for (int i = 0; i < 2; i++) {
        store(out + at + 4 * i, plain[i] ^ chain[i]);
        chain[i] = block[i];
      }
    } else {
      chain[0] ^= block[0];
      chain[1] ^= block[1];
      xtea_encrypt(schedule, chain);
      store(out + at, chain[0]);
      store(out + at + 4, chain[1]);
    }
  }
}
