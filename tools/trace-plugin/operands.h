//===- operands.h - Operands and data in a trace ------------------*- C -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What operands=on adds to a trace: the operands that decide an instruction's
// time without being the address of an access, and the data that the traced
// code takes in.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_OPERANDS_H
#define XCRYPT_TRACE_OPERANDS_H

#include "guest.h"

// Adds callbacks, which must follow the one that records the instruction.
void watchOperands(struct qemu_plugin_insn *Insn, Instruction *Inst);

#endif // XCRYPT_TRACE_OPERANDS_H
