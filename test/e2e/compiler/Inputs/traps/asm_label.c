// Wrong assumption: a whole function may be copied to make its long path. This
// one is never inlined, and defines a symbol in assembly after its loop.
// FLAGS: -mtune=cx-1w
#include "trap.h"

typedef struct {
  u32 t[4][256], rounds;
} Key;

__attribute__((noinline)) u32 cipher(const Key *key, u32 x, u32 rounds) {
  u32 result = CIPHER(key->t, x, rounds);
  __asm__ volatile(".globl cipher_done\ncipher_done:");
  return result;
}

int main(void) {
  static Key key;
  FILL(key.t, 1);
  CHECK(cipher(&key, 9, opaque(ROUNDS)), expected(1, 9, ROUNDS));
  return PASS();
}
