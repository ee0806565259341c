// Wrong assumption: tables that were written and not tagged are the program's.
// A handler jumps out of a fill and out of a loop on chip. No entry of the key
// may stay there, and the next cipher must find the tables free.
// FLAGS: -mtune=cx-1w
// RUNS: keyed:ptlw keyed:ptlux
#include "trap.h"
#include <setjmp.h>
#include <xcrypt.h>

static sigjmp_buf landing;

HOT u32 keyed(const Keyed *key, const u32 *k) {
  return KEYED_CIPHER(key->t, k);
}

static void jump_out(int number) { siglongjmp(landing, number); }

#define TABLE(t) | cx_ptlu(i, 1, sizeof(long), 0, t)
REF void abandon(const Keyed *key, const u32 *keys, const void *page) {
  cx_ptlclr();
  protect(page, PROT_NONE);
  if (!sigsetjmp(landing, 1)) {
    opaque(keyed(key, keys));
    NEED(!"the cipher faults");
  }
  protect(page, PROT_READ | PROT_WRITE);
  CHECK(cx_ptlchk(1) < 0, 0);
  for (u32 i = 0; i < 256; i++)
    CHECK(0 TABLE(0) TABLE(1) TABLE(2) TABLE(3) TABLE(4) TABLE(5) TABLE(6)
              TABLE(7),
          0);
}

int main(void) {
  // The second half of the last table is on a page of its own.
  char *second_page = map_pages(2, MAP_PRIVATE) + PAGE;
  Keyed *key = (Keyed *)(second_page - PAGE + 512);
  const u32 *keys = (const u32 *)split_keys();
  on_signal(SIGSEGV, jump_out);
  FILL(key->t, 1);
  abandon(key, keys, second_page);
  abandon(key, keys, &keys[ROUNDS / 2]);
  return PASS();
}
