#ifndef XTEA_H
#define XTEA_H

#include <stdint.h>

#define XTEA_CYCLES 32

void xtea_encrypt(const uint32_t key[4], uint32_t v[2]);
void xtea_decrypt(const uint32_t key[4], uint32_t v[2]);

#endif
