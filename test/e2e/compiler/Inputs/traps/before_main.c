// Wrong assumption: constructors have run and thread-local storage exists by
// the time a cipher is called. This one runs first, with the thread pointer
// cleared.
// FLAGS: -mtune=cx-1w
// RUNS: cipher:ptlux
#include "trap.h"

static const u32 T[4][256] = TABLES(1);
static volatile u32 early_errors = 99;

HOT u32 cipher(u32 x, u32 rounds) { return CIPHER(T, x, rounds); }

REF __attribute__((no_stack_protector)) void early(void) {
  void *saved;
  __asm__ volatile("mv %0, tp\n\tli tp, 0" : "=r"(saved) : : "memory");
  early_errors = errors(cipher, 1);
  __asm__ volatile("mv tp, %0" : : "r"(saved) : "memory");
}
__attribute__((used,
               section(".preinit_array"))) static void (*first)(void) = early;

int main(void) {
  CHECK(early_errors, 0);
  CHECK(errors(cipher, 1), 0);
  return PASS();
}
