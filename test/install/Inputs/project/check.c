// Exits with 0 if the cipher gives what it gives on the host. With an argument,
// it encrypts that many blocks, which may be more than it has.

#include "cipher.h"
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 64 };

int main(int argc, char **argv) {
  uint32_t keys[ROUNDS], words[2 * BLOCKS], sum = 0;
  for (unsigned i = 0; i < ROUNDS; i++)
    keys[i] = i * 0x01010101u;
  for (unsigned i = 0; i < 2 * BLOCKS; i++)
    words[i] = i;
  encrypt_blocks(keys, words, argc > 1 ? strtoul(argv[1], NULL, 10) : BLOCKS);
  for (unsigned i = 0; i < 2 * BLOCKS; i++)
    sum = sum * 31 + words[i];
  printf("%08lx\n", (unsigned long)sum);
  return sum != 0x3adfd2f5u;
}
