// A small Feistel cipher, for the builds in this folder.

#ifndef CIPHER_H
#define CIPHER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ROUNDS = 16 };

void encrypt_blocks(const uint32_t *keys, uint32_t *words, size_t blocks);

#ifdef __cplusplus
}
#endif

#endif
