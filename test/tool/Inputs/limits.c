// Each function is held back by one limit of a core.

#include <stdint.h>

#define KEEP __attribute__((noinline))
#define TIMES(n, text) ".rept " #n "\n" text "\n.endr\n"

static _Alignas(64) uint8_t memory[100 * 1024];

// Six instructions in each step: one for each ALU and memory port.
KEEP void issue(void) {
  __asm__ volatile(
      TIMES(
          200,
          "addi t0, t0, 1\n addi t1, t1, 1\n addi t2, t2, 1\n addi t3, t3, 1\n"
          "lw t4, 0(sp)\n lw t4, 4(sp)")::
          : "t0", "t1", "t2", "t3", "t4");
}

KEEP void resources(void) {
  __asm__ volatile(TIMES(200, "mul t0, t1, t2")::: "t0");
}

// Two chains, which could run side by side.
KEEP void window(void) {
  __asm__ volatile(TIMES(1000, "mul t0, t0, t0") TIMES(1000, "mul t1, t1, t1")::
                       : "t0", "t1");
}

// Each store's address comes from the load before it, and no load needs a
// store.
KEEP void alias(void) {
  __asm__ volatile(
      TIMES(100, "lbu t0, 0(%0)\n add t0, t0, %0\n sb zero, 8(t0)")::"r"(memory)
      : "t0", "memory");
}

// 100 lines in 16 sets of two ways, each with an address from the last.
KEEP void misses(void) {
  const volatile uint8_t *p = memory;
  for (int i = 0; i < 100; i++)
    p += *p + 1024;
}

KEEP void branch(void) {
  uint32_t x = 1;
  for (int i = 0; i < 400; i++) {
    x += 0x9e3779b9;
    __asm__ volatile("bltz %0, 1f\n nop\n 1:" ::"r"((long)(int32_t)x));
  }
}

int main(void) {
  for (int call = 0; call < 2; call++) {
    issue();
    resources();
    window();
    alias();
    misses();
    branch();
  }
  return 0;
}
