//===- Signals.h - The kernel's share of XCrypt -----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Saves the on-chip tables and the vector registers when a signal is delivered,
// restores them on sigreturn, and raises the fault of a lookup.
//
// QEMU does not tell a plugin about a delivery, so this watches the entry of
// every function that was ever installed as a handler. The tables would
// overflow a small alternate stack; they stay on the host, and the signal frame
// holds a ticket for them in uc_flags, which QEMU zeroes on delivery and then
// ignores.
//
// A plugin cannot raise an exception either. A lookup that faults queues the
// signal for its own thread, and the entry of the handler corrects the frame.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_SIGNALS_H
#define XCRYPT_EXEC_SIGNALS_H

#include <cstdint>
#include <qemu-plugin.h>

namespace xcrypt::signals {

/// Must precede everything below.
void initialize(qemu_plugin_id_t Id);

/// The calling thread is about to run.
void startThread(unsigned VCPU);

/// The guest is about to call rt_sigaction with these.
void noteAction(uint64_t Signal, uint64_t Action);

/// Adds a callback to \p Block if it starts or ends the handling of a signal.
void instrument(qemu_plugin_tb *Block);

/// The guest is about to call rt_sigreturn.
void leaveHandler();

/// Raises the signal for a read of \p Address by the instruction at \p PC.
[[noreturn]] void raiseFault(uint64_t PC, uint64_t Address);

} // namespace xcrypt::signals

#endif // XCRYPT_EXEC_SIGNALS_H
