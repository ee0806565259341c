// Does what its first argument says, for the tests of `run` and `time`.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((noinline)) unsigned spin(unsigned count) {
  volatile unsigned sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += i;
  return sum;
}

// One instruction each of Zba, Zbb, Zbs, Zbkb, Zbkc, Zknh and xcrypt.
static unsigned long extensions(unsigned long x) {
  __asm__(".option push\n"
          ".option arch, +zba, +zbb, +zbs, +zkn, +xcrypt\n"
          "sh1add %0, %0, %0\n"
          "cpop %0, %0\n"
          "bseti %0, %0, 4\n"
          "brev8 %0, %0\n"
          "clmul %0, %0, %0\n"
          "sha256sig0 zero, %0\n"
          "cx.rolx %0, %0, %0, 1\n"
          ".option pop"
          : "+r"(x));
  return x;
}

int main(int argc, char **argv) {
  const char *action = argv[1];
  if (strcmp(action, "echo") == 0) {
    for (int i = 2; i < argc; i++)
      printf("[%s]", argv[i]);
    for (int c; (c = getchar()) != EOF;)
      putchar(c);
    return 7;
  }
  if (strcmp(action, "extensions") == 0)
    printf("%lx", extensions(5));
  if (strcmp(action, "spin") == 0)
    for (int i = 2; i < argc; i++)
      printf("%u\n", spin(atoi(argv[i])));
  if (strcmp(action, "crash") == 0)
    __builtin_trap();
  if (strcmp(action, "forever") == 0)
    for (;;)
      write(STDOUT_FILENO, "y\n", 2);
  return 0;
}
