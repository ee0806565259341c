//===- fdopen.c - Streams for fopen and tmpfile ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "open-streams.h"
#include "syscall.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/// picolibc's. Returns a stream's flags for the mode, or 0, and gives open's.
int __posix_sflags(const char *mode, int *open_flags);

REPLACEABLE FILE *fdopen(int fd, const char *mode) {
  int open_flags, flags = __posix_sflags(mode, &open_flags);
  if (!flags)
    return NULL;
  struct stream *stream = malloc(sizeof *stream + BUFSIZ);
  if (!stream) {
    // picolibc's fopen leaves this to fdopen.
    close(fd);
    return NULL;
  }
  *stream = (struct stream){
      .buffered = FDEV_SETUP_BUFIO(fd, (char *)(stream + 1), BUFSIZ, read,
                                   write, lseek, close, flags, 0),
      .allocated = true,
  };
  FILE *file = &stream->buffered.xfile.cfile.file;
  __bufio_lock_init(file);
  __add_stream(stream);
  if (open_flags & O_APPEND)
    (void)fseeko(file, 0, SEEK_END);
  return file;
}
