// Wrong assumption: saving the tables is rare. A function that LLVM knows by
// name saves them on every call, in a program that never uses a builtin.
// FLAGS: -mcrypto-ext-constant-time -fno-builtin
#define __NO_INLINE__ 1
#include "scenes.h"
static volatile char uart;
// Firmware's own putchar, which shows a digit.
__attribute__((noinline)) int putchar(int c) {
  static const char digits[16] = "0123456789abcdef";
  return uart = digits[c & 15];
}
static int (*volatile put)(int) = putchar;
HOT void work(void) { put(11); }
int main(void) {
  on_small_stack(work, 3 * PAGE);
  CHECK(uart, 'b');
  return PASS();
}
