// Wrong assumption: a callee of a handler that holds the tables leaves the
// vector registers alone. In constant-time mode it has no scalar version.
// FLAGS: -mtune=cx-1w-128 -mcrypto-ext=full,vptlu -mcrypto-ext-constant-time
#define INTERRUPTS
#include "scenes.h"
static const u32 U[4][256] = TABLES(2);
static volatile u32 word = 7;
HOT u32 other(u32 x, u32 rounds) { return CIPHER(U, x, rounds); }
__attribute__((interrupt("machine"))) void service(void) {
  word = other(word, opaque(10));
}
int main(void) {
  check_interrupted_cipher();
  CHECK(word, expected(2, 7, 10));
  return PASS();
}
