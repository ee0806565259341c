//===- Raise.h - The steps of raising ---------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The order in which raising visits a function, and the steps that
// RaiseFromShadow.cpp contributes to the pass.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_RAISE_H
#define XCRYPT_MLIR_RAISE_H

#include "mlir/IR/Value.h"

namespace mlir::xcrypt {

struct Features;

/// The reachable operations, each after all that dominate it.
SmallVector<Operation *> getOperations(Operation *Function);

/// Replaces each operation for which \p Raise gives a value, and removes what
/// that leaves dead. The last comes first, so the largest shape is found before
/// its parts, and the values that a replacement uses have not been replaced.
void rewriteBackwards(ArrayRef<Operation *> Ops,
                      function_ref<Value(Operation *)> Raise);

/// Leaves the code that it replaces for the next step to remove.
void raiseMultiplications(Operation *Function);

/// Raises lookups, rotates and permutations.
void raiseGathers(Operation *Function, const Features &Has);

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_RAISE_H
