// Drives the CBC functions of tiny-AES-c, which work in place.

#include "bench_driver.h"

#include <aes.h>

static struct AES_ctx context;
static int decrypting;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  if (key_size != AES_KEYLEN)
    return -1;
  decrypting = decrypt;
  AES_init_ctx_iv(&context, key, iv);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  (decrypting ? AES_CBC_decrypt_buffer : AES_CBC_encrypt_buffer)(&context, out,
                                                                 size);
}
