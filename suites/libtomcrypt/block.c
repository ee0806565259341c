// Drives the cipher whose descriptor is CIPHER through libtomcrypt's CBC mode.

#include "bench_driver.h"

#include <tomcrypt.h>

static symmetric_CBC context;
static int decrypting;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  decrypting = decrypt;
  return cbc_start(register_cipher(&CIPHER), iv, key, (int)key_size, 0,
                   &context);
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  if (decrypting)
    cbc_decrypt(in, out, size, &context);
  else
    cbc_encrypt(in, out, size, &context);
}
