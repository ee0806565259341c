// Loads, calls and unloads each library that it is given, and prints where the
// function was.

#include <dlfcn.h>
#include <stdio.h>

typedef unsigned Work(unsigned);

__attribute__((noinline)) unsigned call(Work *work) { return work(1) + 1; }

int main(int argc, char **argv) {
  unsigned sum = 0;
  for (int i = 1; i + 1 < argc; i += 2) {
    void *library = dlopen(argv[i], RTLD_NOW);
    void *work = dlsym(library, argv[i + 1]);
    printf("%p\n", work);
    sum += call((Work *)work);
    dlclose(library);
  }
  return sum == 0;
}
