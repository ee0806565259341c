// Wrong assumption: a fallback is called only from its function's comdat. At
// link time a copy of the function that does not prevail may be inlined.
// ALSO: -DFIRST_FILE
#include "trap.h"

inline void encrypt(u8 *s, const u8 *key) { in_place(s, key, 10); }

void first(u8 *s, const u8 *key);

#ifdef FIRST_FILE
#define CALLER first
#else
#define CALLER second
#endif
HOT void CALLER(u8 *s, const u8 *key) {
  encrypt(s, key);
  s[3]++;
  encrypt(s + 16, key);
}

#ifndef FIRST_FILE
int main() {
  u8 memory[224];
  for (int offset = 0; offset < 64; offset++) {
    fill(memory, sizeof memory);
    first(memory, memory + offset);
    second(memory, memory + offset);
    absorb(memory, sizeof memory);
  }
  report();
}
#endif
