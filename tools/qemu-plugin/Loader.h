//===- Loader.h - The programs and libraries that a guest loads -*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// QEMU hands execve to the host, which cannot run a RISC-V program, and it maps
// a library whatever processor that was built for.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_LOADER_H
#define XCRYPT_EXEC_LOADER_H

#include <cstdint>
#include <optional>

namespace xcrypt::loader {

/// Must precede the guest's first instruction.
void initialize();

/// The processor was chosen with the library at \p Path in mind.
void noteChecked(const char *Path);

/// Whether the guest may map the code in the file. If not, it has been said
/// why.
bool mayMapCode(int Descriptor);

/// The guest calls execveat. If the file is a RISC-V program, or a script for
/// one, this becomes a new QEMU or returns the call's result.
std::optional<int64_t> execute(int Directory, uint64_t Path, uint64_t Arguments,
                               uint64_t Environment, int Flags);

} // namespace xcrypt::loader

#endif // XCRYPT_EXEC_LOADER_H
