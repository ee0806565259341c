// Encrypts one block with whichever cipher it is linked with, and decrypts it
// again. The key and the block, in hexadecimal, must have that cipher's sizes.

#include "../cipher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Returns the number of bytes, 8 or 16, or else 0.
static size_t parse(const char *text, uint8_t data[16]) {
  size_t digits = strspn(text, "0123456789abcdefABCDEF");
  if (text[digits] || (digits != 16 && digits != 32))
    return 0;
  for (size_t i = 0; i < digits; i += 2)
    data[i / 2] = strtoul((char[]){text[i], text[i + 1], 0}, NULL, 16);
  return digits / 2;
}

static void print(const uint8_t *data, size_t size, char end) {
  for (size_t i = 0; i < size; i++)
    printf("%02x", data[i]);
  putchar(end);
}

int main(int argc, char **argv) {
  _Alignas(8) uint8_t context[CIPHER_CONTEXT_SIZE];
  uint8_t key[16] = {0}, block[16] = {0}, iv[2][16] = {0};
  size_t key_size = argc == 3 ? parse(argv[1], key) : 0;
  size_t size = key_size ? parse(argv[2], block) : 0;
  if (!size) {
    fputs("usage: encrypt KEY BLOCK, each 16 or 32 hex digits\n", stderr);
    return 2;
  }

  bytes *keys = BYTES(context, sizeof context), *text = BYTES(block, size);
  _mlir_ciface_cipher_setkey(keys, BYTES(key, key_size));
  _mlir_ciface_cipher_cbc_encrypt(keys, BYTES(iv[0], size), text, text);
  print(block, size, ' ');
  _mlir_ciface_cipher_cbc_decrypt(keys, BYTES(iv[1], size), text, text);
  print(block, size, '\n');
}
