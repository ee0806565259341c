//===- Site.h - An instruction's history ------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One instruction of the program, with what its executions have shown.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_PROFILER_SITE_H
#define XCRYPT_TRACE_PROFILER_SITE_H

#include "Form.h"

#include "llvm/ADT/DenseSet.h"

namespace xcrypt {

struct Site {
  /// See AddressHistory.
  uint64_t PC = 0;
  const DecodedInst *Decoded = nullptr;
  Form F;
  uint64_t Executions = 0;

  /// The sites that have read its result, each with the operand that it was.
  llvm::SmallDenseSet<std::pair<Site *, unsigned>, 2> Uses;

  struct Operand {
    uint64_t Last = 0;
    bool HasChanged = false;
    bool WasData = false;
    const Site *LastProducer = nullptr;
  } Operands[2];
  uint64_t LastResult = 0;

  /// The executions in which it joined the two halves of a rotate, took part
  /// in a permutation, accessed a table, gave the same result as the one
  /// before, and gave a result that depends on mixed data.
  uint64_t Rotates = 0, Permutes = 0, Lookups = 0, Repeats = 0, Mixes = 0;
  bool RotatesByData = false;

  bool usually(uint64_t Count) const { return 2 * Count > Executions; }
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_PROFILER_SITE_H
