// Wrong assumption: bytes beside those that the rounds touch exist, or those
// that they may write can be written.
#include "trap.h"

#include <cstdlib>
#include <sys/mman.h>

constexpr long Page = 4096;

// Without a round, nothing is read or written.
HOT void counted(u8 *s, const u8 *key, int rounds) { in_place(s, key, rounds); }

// The last key is read, and the flag written, only on request.
HOT void optional(u8 *s, const u8 *key, const u8 *last, u8 *flag, bool ends) {
  in_place(s, key, 2);
  if (ends) {
    *flag = s[0];
    add_key(s, last);
  }
  in_place(s, key);
}

// A page between two that cannot be touched.
static u8 *guarded_page() {
  void *pages =
      mmap(nullptr, 3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  u8 *page = static_cast<u8 *>(pages) + Page;
  if (pages == MAP_FAILED || mprotect(page, Page, PROT_READ | PROT_WRITE))
    std::abort();
  fill(page, Page);
  return page;
}

int main() {
  u8 *states = guarded_page(), *keys = guarded_page();
  if (mprotect(keys, Page, PROT_READ))
    std::abort();
  counted(keys, keys + Page, 0);
  counted(nullptr, nullptr, 0);
  u8 *edges[] = {states, states + Page - 16};
  for (u8 *s : edges) {
    for (long rounds = 1; rounds < 4; rounds++) {
      counted(s, keys, rounds);
      counted(s, keys + Page - 16 * rounds, rounds);
    }
    optional(s, keys + Page - 32, keys + Page, keys, false);
    optional(s, keys, keys + Page - 16, states + 99, true);
  }
  absorb(states, Page);
  report();
}
