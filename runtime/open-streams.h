//===- open-streams.h - The streams that exit flushes ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_RUNTIME_OPEN_STREAMS_H
#define XCRYPT_RUNTIME_OPEN_STREAMS_H

#include <stdbool.h>
#include <stdio-bufio.h>
#include <sys/queue.h>

/// picolibc keeps no list of its streams, so it cannot flush them all.
struct stream {
  struct __file_bufio buffered;
  bool allocated;
  LIST_ENTRY(stream) links;
};

/// Keeps the stream on the list until it is closed.
void __add_stream(struct stream *stream);

#endif // XCRYPT_RUNTIME_OPEN_STREAMS_H
