// Code for which the compiler uses whatever extensions it has. It needs no
// library, and its exit status is the number of the first check that fails.
// WITH is an attribute for the functions that do the work.
#ifndef WITH
#define WITH
#endif
#define WORK __attribute__((noinline)) WITH

typedef unsigned long ul;
typedef unsigned Block __attribute__((vector_size(128)));

static volatile unsigned seed = 0x12345678;
static Block block;

WORK unsigned *element(unsigned *base, long index) { return base + index; }
WORK ul choose(ul condition, ul a, ul b) { return condition ? a + b : b; }
WORK unsigned rotate(unsigned x) { return x << 7 | x >> 25; }
WORK int larger(int a, int b) { return a > b ? a : b; }

WORK unsigned narrow(unsigned char *bytes, unsigned short *half) {
  bytes[1] = ~bytes[0];
  return bytes[2] + half[1];
}

// It saves and restores several registers.
WORK unsigned nest(unsigned a, unsigned b) {
  unsigned first = rotate(a), second = rotate(b);
  return rotate(first ^ second) + first + a + b;
}

WORK void mix(Block *x) { *x = (*x << 7 | *x >> 25) & ~(*x + 1); }

#if __riscv_flen || __riscv_zfinx
WORK float scale(float x, int n) { return x * x + n; }
#endif
#if __riscv_flen == 64 || __riscv_zdinx
WORK double halve(double *x) { return x[0] = x[1] / 2; }
#endif
#if __riscv_zfhmin || __riscv_zhinxmin
WORK int add_halves(_Float16 *x) { return x[0] + x[1]; }
#endif

int check(void) {
  unsigned x = seed, words[12];
  unsigned char bytes[4];
  unsigned short half[2];
  bytes[0] = 1, bytes[2] = 3, half[1] = 500;
  if (element(words, x & 11) != words + 8)
    return 1;
  if (choose(x, 2, 3) + choose(x & 1, 20, 30) != 35)
    return 2;
  if (rotate(x) != 0x1a2b3c09 || larger(-x, x) != x)
    return 3;
  if (narrow(bytes, half) != 503 || bytes[1] != 254)
    return 4;
  if (nest(x, 1) != 0x159e448d + 0x1a2b3c09 + x + 1)
    return 5;
  volatile unsigned *each = (unsigned *)&block;
  for (unsigned i = 0; i != 32; ++i)
    each[i] = x + i;
  mix(&block);
  for (unsigned i = 0; i != 32; ++i)
    if (each[i] != (rotate(x + i) & ~(x + i + 1)))
      return 6;
#if __riscv_flen || __riscv_zfinx
  if ((int)scale(x & 15, 3) != 67)
    return 7;
#endif
#if __riscv_flen == 64 || __riscv_zdinx
  double pair[2];
  pair[1] = x & 15;
  if ((int)halve(pair) != 4)
    return 8;
#endif
#if __riscv_zfhmin || __riscv_zhinxmin
  _Float16 halves[2] = {1.5, 2.5};
  if (add_halves(halves) != 4)
    return 9;
#endif
  return 0;
}

#if !__STDC_HOSTED__
// QEMU takes the number of an RVE program's system call from t0.
__asm__(".globl _start; _start: call check; li t0, 93\n"
#ifndef __riscv_e
        "li a7, 93\n"
#endif
        "ecall");
#endif
