//===- streams.c - stdin, stdout and stderr -------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "open-streams.h"
#include <unistd.h>

#define STREAM(fd, size, direction)                                            \
  {FDEV_SETUP_BUFIO(fd, (char[size]){0}, size, read, write, lseek, close,      \
                    direction, 0)}

static struct stream input = STREAM(STDIN_FILENO, 4096, __SRD);
static struct stream output = STREAM(STDOUT_FILENO, 4096, __SWR);
static struct stream errors = STREAM(STDERR_FILENO, 1, __SWR);

FILE *const stdin = &input.buffered.xfile.cfile.file;
FILE *const stdout = &output.buffered.xfile.cfile.file;
FILE *const stderr = &errors.buffered.xfile.cfile.file;

// With this priority, it runs before all of the program's own.
__attribute__((constructor(0))) static void open_streams(void) {
  __add_stream(&input);
  __add_stream(&output);
  __add_stream(&errors);
  if (isatty(STDOUT_FILENO))
    output.buffered.bflags |= __BLBF;
}
