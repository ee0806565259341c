//===- SystemCalls.h - Watches the guest's system calls ---------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_SYSTEMCALLS_H
#define XCRYPT_EXEC_SYSTEMCALLS_H

#include <cstdint>
#include <qemu-plugin.h>

namespace xcrypt::syscalls {

/// The bits of RISCV_HWPROBE_KEY_IMA_EXT_0 that the guest is not told of.
inline uint64_t Unreported;

void initialize(qemu_plugin_id_t Id);

} // namespace xcrypt::syscalls

#endif // XCRYPT_EXEC_SYSTEMCALLS_H
