//===- Assistant.h - Asks crypto-ext what the plugin cannot tell *- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Choosing a processor and naming an instruction take an ELF reader and LLVM.
// The plugin leaves both to a command, crypto_ext/running/assistant.py, which
// prints its own diagnostics. Neither the guest's signal handlers nor its calls
// of wait see the processes that this starts.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_ASSISTANT_H
#define XCRYPT_EXEC_ASSISTANT_H

#include <string>
#include <sys/types.h>
#include <vector>

namespace xcrypt {

using Strings = std::vector<std::string>;

/// The argv or envp for \p List.
std::vector<char *> getPointers(const Strings &List);

/// Like fork, but the child is hidden from the guest. It may only make system
/// calls.
pid_t forkHidden();

/// The status of such a child, as wait gives it.
int waitForHidden(pid_t Child);

namespace assistant {

/// How to start it. Empty if QEMU was not started by crypto-ext.
inline Strings Command;

struct Streams {
  int Input = -1, Output = -1;
};

/// Whether it refuses the request. It has then said why.
bool refuses(const Strings &Request, Streams Redirected = {},
             char *const *Environment = nullptr);

} // namespace assistant
} // namespace xcrypt

#endif // XCRYPT_EXEC_ASSISTANT_H
