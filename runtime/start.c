//===- start.c - From the kernel's entry to main --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "syscall.h"
#include <elf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv, char **envp);
void __libc_init_array(void);

/// The linker's name for the program's own ELF header. It is null if a link
/// script leaves the headers out of the image.
extern const Elf32_Ehdr __ehdr_start __attribute__((weak));

static const Elf32_Phdr no_segment = {.p_align = 1};

static const Elf32_Phdr *find_tls_segment(void) {
  const Elf32_Phdr *segments =
      (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
  for (unsigned i = 0; i != __ehdr_start.e_phnum; ++i)
    if (segments[i].p_type == PT_TLS)
      return &segments[i];
  return &no_segment;
}

__attribute__((cold, noinline)) static const Elf32_Phdr *
read_tls_segment(Elf32_Phdr *segment) {
  Elf32_Ehdr header = {0};
  long file = LINUX(OPENAT, LINUX_AT_FDCWD, (long)"/proc/self/exe");
  LINUX(PREAD, file, (long)&header, sizeof header);
  segment->p_type = PT_NULL;
  for (unsigned i = 0; i != header.e_phnum && segment->p_type != PT_TLS; ++i)
    LINUX(PREAD, file, (long)segment, sizeof *segment,
          header.e_phoff + i * sizeof *segment);
  LINUX(CLOSE, file);
  return segment->p_type == PT_TLS ? segment : &no_segment;
}

/// With no dynamic loader, a program resolves its own ifuncs.
static void resolve_ifuncs(void) {
  extern const Elf32_Rela __rela_iplt_start[] __attribute__((weak));
  extern const Elf32_Rela __rela_iplt_end[] __attribute__((weak));
  for (const Elf32_Rela *r = __rela_iplt_start; r < __rela_iplt_end; ++r)
    *(void **)r->r_offset = ((void *(*)(void))r->r_addend)();
}

/// `stack` holds argc, then argv and the environment, each ended by a null.
__attribute__((used, noreturn)) static void start(long *stack) {
  // This frame outlives every use of the thread-local variables.
  Elf32_Phdr copy;
  const Elf32_Phdr *tls =
      &__ehdr_start ? find_tls_segment() : read_tls_segment(&copy);
  char *block = __builtin_alloca(tls->p_memsz + tls->p_align);
  block += -(uintptr_t)block & (tls->p_align - 1);
  memset(block, 0, tls->p_memsz);
  memcpy(block, (const void *)tls->p_vaddr, tls->p_filesz);
  __asm__ volatile("mv tp, %0" : : "r"(block) : "memory");

  int argc = stack[0];
  char **argv = (char **)&stack[1];
  environ = &argv[argc + 1];
  resolve_ifuncs();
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
