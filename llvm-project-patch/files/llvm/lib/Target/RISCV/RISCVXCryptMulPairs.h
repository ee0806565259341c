//===- RISCVXCryptMulPairs.h - Keep products whole --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A scheduling mutation for cores with a two-result multiplier.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVXCRYPTMULPAIRS_H
#define LLVM_LIB_TARGET_RISCV_RISCVXCRYPTMULPAIRS_H

#include "llvm/CodeGen/ScheduleDAGMutation.h"
#include <memory>

namespace llvm {

std::unique_ptr<ScheduleDAGMutation> createRISCVMultiplyPairDAGMutation();

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVXCRYPTMULPAIRS_H
