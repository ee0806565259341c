// Wrong assumption: a sync needs to order only what a call could reach. These
// tables are restrict, static, or local with the sync in a callee.
#include "trap.h"
#include <xcrypt.h>

#define REWRITE(t, sync)                                                       \
  u32 i = 0;                                                                   \
  do {                                                                         \
    (t)[at & 255] = 100 + i;                                                   \
    sync;                                                                      \
  } while (++i < times)
#define READ(t) cx_sboxa_w(t, at, 0, 0, 0)

HOT void sync_elsewhere(void) { cx_sboxsync(0); }

HOT void rewrite_restricted(u32 *restrict t, u32 at, u32 times) {
  REWRITE(t, cx_sboxsync(0));
}

HOT u32 restricted(u32 *t, u32 at, u32 times) {
  u32 before = READ(t);
  rewrite_restricted(t, at, times);
  return before + READ(t);
}

HOT u32 file_scope(u32 at, u32 times) {
  static u32 t[256];
  u32 before = READ(t);
  REWRITE(t, sync_elsewhere());
  return before + READ(t);
}

HOT u32 local(u32 at, u32 times) {
  u32 t[256] = {0};
  sync_elsewhere();
  u32 before = READ(t);
  REWRITE(t, sync_elsewhere());
  return before + READ(t);
}

int main(void) {
  static u32 table[256];
  u32 *t = (u32 *)opaque((uintptr_t)table);
  CHECK(restricted(t, opaque(1), opaque(3)), 102);
  CHECK(file_scope(opaque(1), opaque(3)), 102);
  CHECK(local(opaque(1), opaque(3)), 102);
  return PASS();
}
