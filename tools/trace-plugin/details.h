//===- details.h - Values and files in a trace --------------------*- C -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What details=on adds to a trace: the values of integer registers, and the
// files that the code comes from.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_DETAILS_H
#define XCRYPT_TRACE_DETAILS_H

#include "guest.h"

// A trace is about to start or resume, with every register's value.
void resetDetails(void);

// To be called just before each traced instruction is recorded.
void reportDetails(const Instruction *Inst);

// Any thread may call this, before those addresses lose what they held.
void noteUnmapping(uint64_t Address, uint64_t Size);

#endif // XCRYPT_TRACE_DETAILS_H
