// Runs a program of random_programs.py, and prints every value that it stores.

#include <stdint.h>
#include <stdio.h>

enum { INPUTS = 8, ENTRIES = 4 * 256, MAX_OUTPUTS = 4096, RUNS = 48 };

/// Returns the number of outputs.
int program(uint64_t *in, uint32_t *table, uint64_t *out);

static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state ^ state >> 32;
}

int main(void) {
  static const uint64_t edges[] = {0, 1, 256, 0x8000, 0xffff, 0x10000, -1};
  static uint64_t in[INPUTS], out[MAX_OUTPUTS];
  static uint32_t table[ENTRIES];
  for (int i = 0; i < ENTRIES; i++)
    table[i] = next();
  for (int run = 0; run < RUNS; run++) {
    for (int i = 0; i < INPUTS; i++)
      in[i] = run % 2 ? next() : edges[next() % 7];
    int count = program(in, table, out);
    for (int i = 0; i < count; i++)
      printf("%d %d %llx\n", run, i, (unsigned long long)out[i]);
  }
}
