// Wrong assumption: a handler that holds a table instruction manages the
// tables. The builtins are a helper's, which obeys the contract; the optimiser
// inlines it.
// FLAGS: -mtune=cx-1w
#define INTERRUPTS
#include "scenes.h"
#include <xcrypt.h>
static volatile u32 word = 7;
static u32 substitute(u32 x) {
  long misses = cx_ptlchk(0x1234567);
  if (misses < 0)
    return ENTRY(2, 0, x & 255);
  if (misses) {
    for (u32 i = 0; i < 256; i++)
      cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);
    cx_ptltag(0x1234567);
  }
  return cx_ptlu(x, 1, 4, 0, 0);
}
__attribute__((interrupt("machine"))) void service(void) {
  word = substitute(word);
}
int main(void) {
  check_interrupted_cipher();
  CHECK(word, ref_entry(2, 0, 7));
  return PASS();
}
