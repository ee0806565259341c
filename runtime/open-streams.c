//===- open-streams.c - The streams that exit flushes ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "open-streams.h"
#include "syscall.h"
#include <stdlib.h>

static LIST_HEAD(, stream) streams;

static int close_stream(FILE *file) {
  struct stream *stream = (struct stream *)file;
  struct __file_bufio *buffered = &stream->buffered;
  int result = __bufio_flush(file);
  if (buffered->close(buffered->fd) != 0)
    result = EOF;
  LIST_REMOVE(stream, links);
  if (buffered->bflags & __BALL)
    free(buffered->buf);
  if (stream->allocated)
    free(stream);
  return result;
}

void __add_stream(struct stream *stream) {
  stream->buffered.xfile.cfile.close = close_stream;
  LIST_INSERT_HEAD(&streams, stream, links);
}

static int flush_all(void) {
  int result = 0;
  struct stream *stream;
  LIST_FOREACH(stream, &streams, links) {
    FILE *file = &stream->buffered.xfile.cfile.file;
    if (file->flags & __SWR && __bufio_flush(file) != 0)
      result = EOF;
  }
  return result;
}

REPLACEABLE int fflush(FILE *file) {
  if (!file)
    return flush_all();
  return file->flush ? file->flush(file) : 0;
}

// With this priority, it runs after all of the program's own.
__attribute__((destructor(0))) static void flush_at_exit(void) { flush_all(); }
