// Functions whose speedup is not that of their longest or innermost loop. As a
// program, it runs each of them over COUNT words.

#include <stddef.h>
#include <stdint.h>

#define KERNEL __attribute__((noinline))
#define ROLLED _Pragma("clang loop unroll(disable)")

uint32_t table[4][256];
uint8_t bit_order[32];

static uint32_t mix(uint32_t x) {
  return table[0][x & 255] ^ table[1][x >> 8 & 255] ^ table[2][x >> 16 & 255] ^
         table[3][x >> 24];
}

static uint32_t mix4(uint32_t x) { return mix(mix(mix(mix(x)))); }

static uint32_t rounds(uint32_t x, int count) {
  ROLLED for (int i = 0; i < count; i++) x = mix(x + (uint32_t)i);
  return x;
}

KERNEL void writable_tables(uint32_t *restrict words, size_t count) {
  for (size_t n = 0; n < count; n++)
    words[n] = rounds(words[n], 16);
}

KERNEL void several_loops(uint32_t *restrict words, size_t count) {
  for (size_t n = 0; n < count; n++) {
    uint32_t x = rounds(words[n], 8);
    ROLLED for (uint32_t i = 0; i < 24; i++) x = x * x + i;
    words[n] = x;
  }
}

KERNEL void bit_loop(uint32_t *restrict words, size_t count) {
  for (size_t n = 0; n < count; n++) {
    uint32_t x = mix4(words[n]), y = 0;
    ROLLED for (int i = 0; i < 32; i++) y = y << 1 | (x >> bit_order[i] & 1);
    words[n] = y;
  }
}

KERNEL static uint32_t block(uint32_t x) { return mix4(mix4(x)); }

KERNEL void calls(uint32_t *restrict words, size_t count) {
  for (size_t n = 0; n < count; n++)
    words[n] = block(block(words[n]) + 1);
}

#define TWICE(step) step, step

// With the flag, the arm that does more becomes the shorter.
KERNEL void two_arms(uint32_t *restrict words, size_t count) {
  uint32_t x = 0;
  for (size_t n = 0; n < count; n++) {
    if (words[n] != 1)
      x = mix4(x + 1);
    else
      TWICE(TWICE(TWICE(TWICE(x = (x >> 3) + (x ^ 5)))));
    words[n] = x;
  }
}

KERNEL void open_rounds(uint32_t *restrict words, size_t count, int length) {
  for (size_t n = 0; n < count; n++)
    words[n] = rounds(words[n] / 3, length) * 5;
}

KERNEL void one_block(uint32_t *restrict word, int length) {
  *word = rounds(*word, length);
}

// Its eight rounds are too few to move the tables on chip for.
KERNEL void short_rounds(uint32_t *restrict words, size_t count, int length) {
  for (size_t n = 0; n < count; n++)
    one_block(words + n, length);
}

KERNEL void fixed_length(uint32_t *restrict words) {
  for (size_t n = 0; n < 1024; n++)
    words[n] = rounds(words[n], 16);
}

#ifdef COUNT
uint32_t data[COUNT];

int main(void) {
  writable_tables(data, COUNT);
  several_loops(data, COUNT);
  bit_loop(data, COUNT);
  calls(data, COUNT);
  two_arms(data, COUNT);
  open_rounds(data, COUNT, 8);
  short_rounds(data, COUNT, 8);
  fixed_length(data);
  return 0;
}
#endif
