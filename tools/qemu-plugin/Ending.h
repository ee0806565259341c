//===- Ending.h - The end of the guest --------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Names an illegal instruction that kills the guest, and keeps other threads
// from meeting one as the guest exits.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_ENDING_H
#define XCRYPT_EXEC_ENDING_H

#include <qemu-plugin.h>

namespace xcrypt::ending {

/// Must precede everything below.
void initialize(qemu_plugin_id_t Id);

/// The calling thread is about to run.
void startThread(unsigned VCPU);

/// Adds what tells afterwards whether \p Block ended in an illegal instruction.
void instrument(qemu_plugin_tb *Block);

/// The guest is about to call exit_group.
void exitGroup(int Status);

} // namespace xcrypt::ending

#endif // XCRYPT_EXEC_ENDING_H
