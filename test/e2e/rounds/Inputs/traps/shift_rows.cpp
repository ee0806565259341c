// Wrong assumption: an index that starts at zero and rises does not wrap. The
// loop vectoriser then reads every fifth byte of forty.
#include "trap.h"

HOT void lone_round(u8 *s, const u8 *key) { in_place(s, key); }

// Its rounds are not selected, so the vectoriser always gets this loop.
u8 writable[256];
HOT void lone_step(u8 *__restrict to, const u8 *from) {
  for (int i = 0; i < 16; i++)
    to[i] = writable[from[i * 5 % 16]];
}

int main() {
  u8 memory[96], shifted[16];
  fill(writable, sizeof writable);
  fill(memory, sizeof memory);
  lone_step(shifted, memory);
  absorb(shifted, sizeof shifted);
  // The second key overlaps the state.
  lone_round(memory, memory + 64);
  lone_round(memory, memory + 3);
  absorb(memory, sizeof memory);
  report();
}
