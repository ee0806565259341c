// Wrong assumption: only a tag check shows that the program counts on the
// tables. It may also have had a callee check, or have cleared them; and the
// lookups in between may be in a key's tables.
// FLAGS: -mtune=cx-1w
#include "trap.h"
#include <xcrypt.h>

static const u32 T[4][256] = TABLES(1);
enum { TAG = 0x1234567 };

HOT void ensure(u64 tag) {
  if (!cx_ptlchk(tag))
    return;
  for (u32 i = 0; i < 256; i++)
    cx_ptlw(i, ENTRY(2, 0, i), 0, 4, 0);
  cx_ptltag(tag);
}

HOT u32 after_callee(u32 x, u32 rounds) {
  ensure(TAG);
  return cx_ptlu(CIPHER(T, x, rounds), 1, 4, 0, 0);
}

HOT u32 after_clearing(u32 x, u32 rounds) {
  cx_ptlclr();
  u32 y = CIPHER(T, x, rounds);
  return y + cx_ptlu(y, 1, 4, 0, 0);
}

HOT u32 around_key(const Keyed *key, u32 x, u32 rounds) {
  ensure(TAG);
  return cx_ptlu(CIPHER(key->t, x, rounds), 1, 4, 0, 0);
}

HOT long between_checks(u64 tag, volatile u32 *x, u32 rounds) {
  ensure(tag);
  long first = cx_ptlchk(tag);
  *x = CIPHER(T, *x, rounds);
  return first | cx_ptlchk(tag);
}

int main(void) {
  static Keyed key;
  FILL(key.t, 1);
  for (u32 rounds = 1; rounds <= ROUNDS; rounds *= 8) {
    u32 want = expected(1, 9, rounds), x = 9;
    CHECK(after_callee(9, rounds), ref_entry(2, 0, want & 255));
    CHECK(after_clearing(9, rounds), want);
    CHECK(around_key((Keyed *)opaque((uintptr_t)&key), 9, rounds),
          ref_entry(2, 0, want & 255));
    CHECK(between_checks(opaque(TAG), &x, rounds), 0);
    CHECK(x, want);
  }
  return PASS();
}
