// Wrong assumption: two arrays whose pointers change places on each trip are
// reached only through those pointers, and every trip swaps them.
#include "trap.h"

#include <cstring>
#include <utility>

enum Twist { None, ByName, OlderPointer, SkipsSwap, LeavesEarly, Merges };

template <Twist With>
HOT void by_turns(u8 *block, const u8 *key, int rounds, int x) {
  u8 a[16], b[16] = {7}, *from = a, *to = b, *older = b;
  std::memcpy(a, block, 16);
  for (int i = 0; i < rounds; i++, key += 16) {
    for (int j = 0; j < 16; j++)
      to[j] = box[from[j * 5 % 16]];
    mix(to);
    add_key(to, key);
    bool is_set = x >> i & 1;
    if (With == SkipsSwap && is_set)
      continue;
    if (With == LeavesEarly && is_set)
      break;
    if (With == OlderPointer && is_set)
      older = from;
    if (With == Merges && is_set)
      to = from;
    std::swap(from, to);
  }
  std::memcpy(block, from, 16);
  block[1] ^= With == ByName ? a[2] : With == OlderPointer ? older[2] : to[2];
}

int main() {
  decltype(&by_turns<None>) functions[] = {
      by_turns<None>,      by_turns<ByName>,      by_turns<OlderPointer>,
      by_turns<SkipsSwap>, by_turns<LeavesEarly>, by_turns<Merges>};
  u8 memory[80];
  for (auto function : functions)
    for (int rounds = 0; rounds < 5; rounds++)
      for (int x = 0; x < 16; x++) {
        fill(memory, sizeof memory);
        function(memory, memory + 16, rounds, x);
        absorb(memory, 16);
      }
  report();
}
