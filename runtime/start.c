//===- start.c - From the kernel's entry to main --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <elf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv, char **envp);
void __libc_init_array(void);

/// The linker's name for the program's own ELF header.
extern const Elf32_Ehdr __ehdr_start;

static const Elf32_Phdr *find_tls_segment(void) {
  static const Elf32_Phdr none = {.p_align = 1};
  const Elf32_Phdr *segments =
      (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  for (unsigned i = 0; i != __ehdr_start.e_phnum; ++i)
    if (segments[i].p_type == PT_TLS)
      return &segments[i];
  return &none;
}

/// `stack` holds argc, then argv and the environment, each ended by a null.
__attribute__((used, noreturn)) static void start(long *stack) {
  // This frame outlives every use of the thread-local variables.
  const Elf32_Phdr *tls = find_tls_segment();
  char *block = __builtin_alloca(tls->p_memsz + tls->p_align);
  block += -(uintptr_t)block & (tls->p_align - 1);
  memset(block, 0, tls->p_memsz);
  memcpy(block, (const void *)tls->p_vaddr, tls->p_filesz);
  __asm__ volatile("mv tp, %0" : : "r"(block) : "memory");

  int argc = stack[0];
  char **argv = (char **)&stack[1];
  environ = &argv[argc + 1];
  __libc_init_array();
  exit(main(argc, argv, environ));
}

__attribute__((naked, noreturn)) void _start(void) {
  __asm__(".option push\n"
          ".option norelax\n"
          "lla gp, __global_pointer$\n"
          ".option pop\n"
          "mv a0, sp\n"
          "tail start");
}
