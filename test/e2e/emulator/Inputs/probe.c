// Executes each instruction word on stdin, and writes a byte for each: 1 if it
// raised SIGILL, else 0. A word may write any register.
#include "linux.h"
#include <string.h>

enum { MAX_WORDS = 1 << 20, EBREAK = 0x00100073, TRAP = 5 };

static uint32_t *code;
static unsigned long saved[32];
static char *illegal;

static void skip(int number, struct signal_info *info,
                 struct signal_context *context) {
  illegal[(uint32_t *)context->registers[0] - code] = number == ILL;
  context->registers[0] += 4;
}

// The first breakpoint enters the words, and the second restores the registers
// that they wrote.
static void switch_sides(int number, struct signal_info *info,
                         struct signal_context *context) {
  if (saved[0]) {
    memcpy(context->registers, saved, sizeof saved);
    context->registers[0] += 4;
  } else {
    memcpy(saved, context->registers, sizeof saved);
    context->registers[0] = (unsigned long)code;
  }
}

int main(void) {
  code = (uint32_t *)map(0, 4 * (MAX_WORDS + 1), EXECUTABLE);
  illegal = map(0, MAX_WORDS, READ_WRITE);
  size_t count = fread(code, 4, MAX_WORDS, stdin);
  code[count] = EBREAK;
  set_alternate_stack(map(0, 4 * PAGE, READ_WRITE), 4 * PAGE);
  on_signal(ILL, skip);
  on_signal(SEGV, skip);
  on_signal(TRAP, switch_sides);
  __asm__ volatile(".word %0" : : "i"(EBREAK) : "memory");
  return fwrite(illegal, 1, count, stdout) != count;
}
