//===- IfConversion.h - A conditional as selects ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs both arms of a conditional, whatever that costs, and selects the results
// of one.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_IFCONVERSION_H
#define XCRYPT_TRANSFORMS_UTILS_IFCONVERSION_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class BranchInst;
class Instruction;
} // namespace llvm

namespace llvm::xcrypt {

/// Removes \p Branch if each of its arms is one short block, all of whose
/// instructions \p CanSpeculate accepts. Inner conditionals must go first.
bool convertToSelects(BranchInst &Branch,
                      function_ref<bool(const Instruction &)> CanSpeculate);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_IFCONVERSION_H
