// Calls the functions of mix.s.

#include <stdint.h>

extern void (*functions[])(uint64_t, uint64_t, uint32_t *);

int main(void) {
  static uint32_t table[512];
  uint64_t x = 1;
  for (int f = 0; functions[f]; f++)
    for (int call = 0; call < 200; call++) {
      x = x * 6364136223846793005 + 1442695040888963407;
      functions[f](x >> 32, x >> 11, table);
    }
  return 0;
}
