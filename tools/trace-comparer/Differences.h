//===- Differences.h - Where two runs differ --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the instructions at which two runs of a program look different.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_COMPARER_DIFFERENCES_H
#define XCRYPT_TRACE_COMPARER_DIFFERENCES_H

#include "Observation.h"

namespace xcrypt {

enum class Difference {
  Address,
  Branch,
  /// Of a division, a remainder or a square root.
  Operand,
  /// One run made more traced calls, or called another of the functions.
  Calls
};

/// Reports each difference with the index of its step in \p A. Where the runs
/// take different branches, nothing is compared until they meet again.
void findDifferences(const Observation &A, const Observation &B,
                     llvm::function_ref<void(Difference, size_t)> Report);

} // namespace xcrypt

#endif // XCRYPT_TRACE_COMPARER_DIFFERENCES_H
