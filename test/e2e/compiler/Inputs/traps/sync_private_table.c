// Wrong assumption: cx_sboxsync orders every earlier store. It takes no
// pointer, so a store to a table whose address never escapes may sink below it.
#include "trap.h"
#include <xcrypt.h>

HOT u32 rewrite_and_read(u32 at, u32 times) {
  u32 t[256];
  memset(t, 0, sizeof t);
  cx_sboxsync(0);
  u32 before = cx_sboxa_w(t, at, 0, 0, 0), i = 0;
  do {
    t[at & 255] = 100 + i;
    cx_sboxsync(0);
  } while (++i < times);
  return before + cx_sboxa_w(t, at, 0, 0, 0);
}

int main(void) {
  CHECK(rewrite_and_read(opaque(1), opaque(3)), 102);
  return PASS();
}
