// Wrong assumption: a key on chip always has the scratch tag. An inner region's
// cx.ptlclr and restore put the outer loop's key back without it.
// FLAGS: -mcrypto-ext-constant-time
#include "two_keys.h"
#include <setjmp.h>
#include <xcrypt.h>
static Keyed a, b;
static sigjmp_buf landing;
static void jump_out(int number) { siglongjmp(landing, number); }
REF u32 count(void) {
  u32 n = 0;
#define ON(t_) n += (u32)cx_ptlu(i, 1, 4, 0, t_) == a.t[j][i];
  for (u32 i = 0; i < 256; i++)
    for (u32 j = 0; j < 4; j++) {
      ON(0) ON(1) ON(2) ON(3) ON(4) ON(5) ON(6) ON(7)
    }
  return n;
}
int main(void) {
  FILL(a.t, 1);
  FILL(b.t, 2);
  on_signal(SIGSEGV, jump_out);
  const u32 *k = (const u32 *)split_keys();
  forbid_keys(k);
  if (!sigsetjmp(landing, 1)) {
    opaque(cascade(&a, &b, k + ROUNDS / 2 - 2, opaque(8)));
    NEED(!"the cipher faults");
  }
  CHECK(count(), 0);
  CHECK(cx_ptlchk(1) < 0, 0);
  return PASS();
}
