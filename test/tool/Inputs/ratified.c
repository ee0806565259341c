// Runs the instructions of Zks and Zvkned on the secret on standard input.

#include <stdint.h>
#include <unistd.h>

static uint32_t Secret[8];

__attribute__((noinline)) void scalar(void) {
  Secret[0] = __builtin_riscv_sm4ed(Secret[0], Secret[1], 1);
  Secret[2] = __builtin_riscv_sm4ks(Secret[2], Secret[3], 2);
  Secret[4] = __builtin_riscv_sm3p0(__builtin_riscv_sm3p1(Secret[4]));
}

__attribute__((noinline)) void vector(void) {
  __asm__ volatile("vsetivli zero, 4, e32, m1, ta, ma\n"
                   "vle32.v v1, (%0)\n"
                   "vle32.v v2, (%1)\n"
                   "vrev8.v v2, v2\n"
                   "vaesz.vs v1, v2\n"
                   "vaesem.vv v1, v2\n"
                   "vaesef.vv v1, v2\n"
                   "vaesdm.vv v1, v2\n"
                   "vaesdf.vv v1, v2\n"
                   "vse32.v v1, (%0)"
                   :
                   : "r"(Secret), "r"(Secret + 4)
                   : "v1", "v2", "vl", "vtype", "memory");
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    read(STDIN_FILENO, Secret, sizeof Secret);
  scalar();
  vector();
  return 0;
}
