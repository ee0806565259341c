// Wrong assumption: Clang refuses every call of an always_inline function that
// would lose an option. It sees no call through a pointer.
// FLAGS: -mtune=cx-1w
#include "trap.h"
#include <xcrypt.h>
static const u32 T[4][256] = TABLES(1);
static inline __attribute__((always_inline, target("no-crypto-idioms"))) u32
plain(u32 x, u32 rounds) {
  return CIPHER(T, x, rounds);
}
static u32 apply(Cipher *f, u32 x, u32 rounds) { return f(x, rounds); }
HOT u32 caller(u32 x, u32 rounds) { return apply(plain, x, rounds); }
REF u32 entry(void) {
  return cx_ptlu(0x05050505, 4, 1, 0, 0) | cx_ptlu(0x05050505, 4, 1, 0, 4);
}
int main(void) {
  clobber_tables();
  CHECK(caller(opaque(9), opaque(ROUNDS)), expected(1, 9, ROUNDS));
  CHECK(entry(), 0);
  return PASS();
}
