// Straight loops without aliasing, each with a limit of its own. As a program,
// it runs them all for ITERATIONS.

#include <stddef.h>
#include <stdint.h>

#define KERNEL __attribute__((noinline))

uint32_t table[4][256];

KERNEL uint64_t multiplies(const uint64_t *in, size_t count) {
  uint64_t x = 1;
  for (size_t i = 0; i < count; i++)
    x = x * x + in[i];
  return x;
}

KERNEL uint32_t lookups(const uint32_t *in, size_t count) {
  uint32_t x = 0;
  for (size_t i = 0; i < count; i++) {
    x ^= in[i];
    x = (table[0][x & 255] + table[1][(x >> 8) & 255]) ^
        (table[2][(x >> 16) & 255] + table[3][x >> 24]);
  }
  return x;
}

KERNEL void rotates(const uint32_t *restrict in, uint32_t *restrict out,
                    size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t x = in[i];
    out[i] = (x << 7 | x >> 25) ^ (x << 18 | x >> 14) ^ (x << 3 | x >> 29) ^ x;
  }
}

#ifdef ITERATIONS
uint64_t wide[ITERATIONS];
uint32_t narrow[ITERATIONS], result[ITERATIONS];
volatile uint64_t sink;

int main(void) {
  sink = multiplies(wide, ITERATIONS);
  sink = lookups(narrow, ITERATIONS);
  rotates(narrow, result, ITERATIONS);
  return 0;
}
#endif
