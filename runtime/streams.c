//===- streams.c - stdin, stdout and stderr -------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <stdio-bufio.h>
#include <unistd.h>

#define STREAM(fd, size, direction)                                            \
  FDEV_SETUP_BUFIO(fd, (char[size]){0}, size, read, write, lseek, close,       \
                   direction, 0)

static struct __file_bufio input = STREAM(STDIN_FILENO, 4096, __SRD);
static struct __file_bufio output = STREAM(STDOUT_FILENO, 4096, __SWR);
static struct __file_bufio errors = STREAM(STDERR_FILENO, 1, __SWR);

FILE *const stdin = &input.xfile.cfile.file;
FILE *const stdout = &output.xfile.cfile.file;
FILE *const stderr = &errors.xfile.cfile.file;

// With this priority, they run before and after the program's own.
__attribute__((constructor(101))) static void choose_buffering(void) {
  if (isatty(STDOUT_FILENO))
    output.bflags |= __BLBF;
}

__attribute__((destructor(101))) static void flush_streams(void) {
  (void)fflush(stdout);
  (void)fflush(stderr);
}
